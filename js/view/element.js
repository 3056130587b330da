import { RlwasmError } from '../errors.js';
import { Bar, make } from './bar.js';
import { Branch } from './branch.js';
import { styleSheet } from './style.js';

/**
 * @typedef {object} ViewAction
 * @property {number} [continuous] How many; by default, as many as `low` or `names` imply.
 * @property {number} [discrete] How many; by default, one for each of `branches`.
 * @property {ArrayLike<number>} [low]
 * @property {ArrayLike<number>} [high]
 * @property {ArrayLike<number>} [branches] How many choices each discrete action has.
 * @property {readonly string[]} [names] The continuous actions, then the discrete ones.
 * @property {readonly (readonly string[])[]} [choices] The names of each branch's choices.
 */
/** @typedef {{ action: ViewAction }} ViewSpec */
/** @typedef {{ continuous?: ArrayLike<number>, discrete?: ArrayLike<number> }} MixedAction */

const DEFAULT_HISTORY = 120;
const MAX_HISTORY = 2000;
const MAX_SHOWN_ACTIONS = 256;

/** @param {string} message */
const badArgument = (message) => new RlwasmError('BAD_ARGUMENT', `<rlwasm-actions>: ${message}`);

/** @param {ArrayLike<number>} values @param {number} expected @param {string} what */
function expectLength(values, expected, what) {
  if (values.length === expected) return;
  throw badArgument(
    `the spec has ${expected} ${what}, but push was given ${values.length}. ` +
      "Set the policy's spec, and push one agent's values at a time.",
  );
}

// A server has no HTMLElement, and must still be able to import this.
const Base = globalThis.HTMLElement ?? /** @type {typeof HTMLElement} */ (class {});

/** Shows a policy's actions as bars, with their recent history. */
export class ActionsElement extends Base {
  static observedAttributes = ['history'];

  /** @type {ViewSpec | undefined} */
  #spec;
  #counts = { continuous: 0, discrete: 0, choices: 0 };
  /** @type {Bar[]} */
  #bars = [];
  /** @type {Branch[]} */
  #branches = [];
  #root = this.attachShadow({ mode: 'open' });
  #drawPending = false;

  constructor() {
    super();
    this.#root.adoptedStyleSheets = [styleSheet()];
    // A spec set before the element was defined hides the accessor.
    if (Object.hasOwn(this, 'spec')) {
      const { spec } = this;
      Reflect.deleteProperty(this, 'spec');
      this.spec = spec;
    }
  }

  /** What to show: `policy.spec`, or an object with such an `action`. Setting it clears the view. */
  get spec() {
    return this.#spec;
  }

  set spec(spec) {
    if (spec && !spec.action) throw badArgument('the spec has no `action`. Pass policy.spec.');
    this.#spec = spec;
    this.clear();
  }

  attributeChangedCallback() {
    this.clear();
  }

  /** Forgets the last action and the history. */
  clear() {
    const action = this.#spec?.action ?? {};
    const { low, high, names, choices } = action;
    const sizes = Array.from(action.branches ?? choices?.map(({ length }) => length) ?? []);
    const discrete = action.discrete ?? sizes.length;
    const continuous = action.continuous ?? low?.length ?? (names ? names.length - discrete : 0);
    this.#counts = { continuous, discrete, choices: sizes.reduce((sum, size) => sum + size, 0) };

    const history = this.#historyLength();
    const name = (/** @type {number} */ i) => String(names?.[i] ?? `action ${i}`);
    this.#bars = Array.from({ length: Math.min(continuous, MAX_SHOWN_ACTIONS) }, (_, i) => {
      return new Bar(name(i), { low: low?.[i], high: high?.[i], history });
    });
    this.#branches = Array.from(
      { length: Math.min(discrete, MAX_SHOWN_ACTIONS - this.#bars.length) },
      (_, i) => new Branch(name(continuous + i), sizes[i] ?? 0, choices?.[i], history),
    );
    const parts = [...this.#bars, ...this.#branches].map(({ element }) => element);
    const hidden = continuous + discrete - parts.length;
    if (hidden > 0) parts.push(make('heading', `and ${hidden} more`));
    this.#root.replaceChildren(make(history ? 'rows with-history' : 'rows', ...parts));
  }

  /**
   * Records one step. Many pushes in a row cost one redraw.
   * @param {number | ArrayLike<number> | MixedAction} action As `policy.act` gives it.
   * @param {{ probabilities?: ArrayLike<number>, logits?: ArrayLike<number> }} [options]
   *   One number for each choice, branch after branch.
   */
  push(action, { probabilities, logits } = {}) {
    if (!this.#spec) throw badArgument('set `spec` to policy.spec before pushing an action.');
    const { continuous = [], discrete = [] } = this.#split(action);
    const scores = probabilities ?? logits;
    expectLength(continuous, this.#counts.continuous, 'continuous actions');
    expectLength(discrete, this.#counts.discrete, 'discrete actions');
    if (scores) expectLength(scores, this.#counts.choices, 'choices');

    this.#bars.forEach((bar, i) => bar.push(Number(continuous[i])));
    const allScores = scores && Array.from(scores);
    this.#branches.forEach((branch, i) => {
      const own = allScores?.splice(0, branch.size);
      branch.push(Number(discrete[i]), own && (probabilities ? own : softmax(own)));
    });

    if (this.#drawPending) return;
    this.#drawPending = true;
    queueMicrotask(() => {
      this.#drawPending = false;
      for (const part of [...this.#bars, ...this.#branches]) part.draw();
    });
  }

  /** @param {number | ArrayLike<number> | MixedAction} action @returns {MixedAction} */
  #split(action) {
    const values = typeof action === 'number' ? [action] : action;
    if (typeof values !== 'object' || !values) throw badArgument('push takes what act returns.');
    if (!('length' in values)) return values;
    return this.#counts.continuous ? { continuous: values } : { discrete: values };
  }

  #historyLength() {
    const steps = parseInt(this.getAttribute('history') ?? '');
    if (Number.isNaN(steps)) return DEFAULT_HISTORY;
    return steps < 2 ? 0 : Math.min(steps, MAX_HISTORY);
  }
}

/** @param {number[]} logits */
function softmax(logits) {
  const largest = logits.reduce((a, b) => Math.max(a, b), -Infinity);
  const weights = logits.map((logit) => Math.exp(logit - largest));
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  return weights.map((weight) => weight / total);
}
