// One discrete action: the choice made, above a bar for each choice's probability.
import { Bar, make } from './bar.js';

/** A branch with more choices than this lists only its likeliest few, without history. */
const MAX_LISTED = 36;
const LIKELIEST = 8;

/** @param {number} probability */
const formatPercent = (probability) => `${Math.round(100 * probability)}%`;

export class Branch {
  #picked = make('picked', '–');
  #names;
  #bars;
  /** The choice that each bar shows. */
  #listed;
  /** @type {number | undefined} */
  #choice;
  #hasProbabilities = false;

  /**
   * @param {string} name
   * @param {number} size How many choices it has, or 0 if that is not known.
   * @param {readonly string[] | undefined} choiceNames
   * @param {number} history
   */
  constructor(name, size, choiceNames, history) {
    this.size = size;
    this.#names = choiceNames;
    const listsAll = size <= MAX_LISTED;
    const format = (/** @type {number} */ value) =>
      this.#hasProbabilities ? formatPercent(value) : value ? '✓' : '';
    const options = { low: 0, high: 1, history: listsAll ? history : 0, format };
    this.#listed = Array.from({ length: listsAll ? size : LIKELIEST }, (_, choice) => choice);
    this.#bars = this.#listed.map((choice) => new Bar(this.#nameOf(choice), options));
    const heading = make('heading', make('name', name), this.#picked);
    this.element = make('branch', heading, ...this.#bars.map(({ element }) => element));
    this.element.role = 'group';
    this.element.ariaLabel = name;
  }

  /** @param {number} choice @param {number[] | undefined} probabilities */
  push(choice, probabilities) {
    this.#choice = choice;
    this.#hasProbabilities = Boolean(probabilities);
    if (this.size > MAX_LISTED) {
      const others = probabilities
        ? [...probabilities.keys()].sort((a, b) => probabilities[b] - probabilities[a])
        : [];
      this.#listed = [choice, ...others.filter((other) => other !== choice)].slice(0, LIKELIEST);
    }
    this.#listed.forEach((listed, i) => {
      this.#bars[i].push(probabilities ? probabilities[listed] : Number(listed === choice));
    });
  }

  draw() {
    if (this.#choice === undefined) return;
    this.#picked.textContent = this.#nameOf(this.#choice);
    this.#bars.forEach((bar, i) => {
      const listed = this.#listed[i];
      bar.element.hidden = listed === undefined;
      if (this.size > MAX_LISTED) bar.rename(this.#nameOf(listed));
      bar.element.classList.toggle('chosen', listed === this.#choice);
      bar.draw();
    });
  }

  /** @param {number} choice */
  #nameOf(choice) {
    return String(this.#names?.[choice] ?? choice);
  }
}
