// One row of the view: a name, a bar between its bounds, the value and its recent history.

const SVG = 'http://www.w3.org/2000/svg';
/** Exporters write float32's largest values to mean no bound. */
const UNBOUNDED = 1e30;

/**
 * Strings among the children stay text.
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function make(className, ...children) {
  const element = Object.assign(document.createElement('div'), { className });
  element.part.value = className;
  element.append(...children);
  return element;
}

/** @param {number} value */
const formatValue = (value) => (Math.abs(value) < 100 ? value.toFixed(2) : value.toPrecision(3));
/** @param {number} value */
const formatBound = (value) => String(Number(value.toPrecision(3)));
/** @param {number | undefined} bound */
const declared = (bound) => (Math.abs(bound ?? Infinity) < UNBOUNDED ? bound : undefined);

export class Bar {
  #name = make('name');
  #fill = make('fill');
  #track = make('track', this.#fill);
  #value = make('value', '–');
  #line = document.createElementNS(SVG, 'polyline');
  #low;
  #high;
  #format;
  /** The largest size seen, which stands in for a missing bound. */
  #reach = 1;
  /** A ring of the latest values. */
  #recent;
  #pushed = 0;

  /**
   * @param {string} name
   * @param {{ low?: number, high?: number, history: number, format?: (value: number) => string }} options
   *   A bar with its own `format` does not print its bounds.
   */
  constructor(name, { low, high, history, format }) {
    this.#low = declared(low);
    this.#high = declared(high);
    this.#format = format ?? formatValue;
    this.#recent = new Float64Array(Math.max(1, history));
    const [from, to] = [this.#low, this.#high].map((bound) =>
      make('bound', bound === undefined || format ? '' : formatBound(bound)),
    );
    this.element = make('row', this.#name, from, this.#track, to, this.#value);
    for (const repeated of [this.#name, from, to, this.#value]) repeated.ariaHidden = 'true';
    this.#track.role = 'meter';
    this.#describe(Math.min(Math.max(0, this.#low ?? 0), this.#high ?? Infinity), 'no action yet');
    this.rename(name);
    if (history) {
      const plot = document.createElementNS(SVG, 'svg');
      plot.setAttribute('viewBox', `0 0 ${history - 1} 100`);
      plot.setAttribute('preserveAspectRatio', 'none');
      plot.ariaHidden = 'true';
      plot.append(this.#line);
      this.element.append(plot);
    }
  }

  /** @param {string} name */
  rename(name) {
    this.#name.textContent = this.#name.title = this.#track.ariaLabel = name;
  }

  /** @param {number} value */
  push(value) {
    this.#recent[this.#pushed++ % this.#recent.length] = value;
    if (Number.isFinite(value)) this.#reach = Math.max(this.#reach, Math.abs(value));
  }

  draw() {
    if (!this.#pushed) return;
    const { length } = this.#recent;
    const value = this.#recent[(this.#pushed - 1) % length];
    const [low, high] = this.#range();
    const percent = (/** @type {number} */ at) =>
      Math.max(0, Math.min(100, (100 * (at - low)) / (high - low))) || 0;
    const [origin, tip] = [percent(0), percent(value)];
    this.#fill.style.left = `${Math.min(origin, tip)}%`;
    this.#fill.style.width = `${Math.abs(tip - origin)}%`;
    this.element.classList.toggle('negative', value < 0);
    this.element.classList.toggle('outside', !(value >= low && value <= high));
    this.#value.textContent = this.#format(value);
    this.#describe(value, this.#value.textContent);
    if (length === 1) return;

    let points = '';
    for (let age = Math.min(this.#pushed, length); age > 0; age--) {
      const past = this.#recent[(this.#pushed - age) % length];
      points += `${length - age},${Math.round(100 - percent(past))} `;
    }
    this.#line.setAttribute('points', points);
  }

  #range() {
    return [this.#low ?? -this.#reach, this.#high ?? this.#reach];
  }

  /** @param {number} value @param {string} text */
  #describe(value, text) {
    const [ariaValueMin, ariaValueMax] = this.#range().map(String);
    const state = { ariaValueMin, ariaValueMax, ariaValueNow: String(value), ariaValueText: text };
    Object.assign(this.#track, state);
  }
}
