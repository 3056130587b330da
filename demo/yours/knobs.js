// What the visitor can set in a policy's inputs, and within which ranges. No display.

/** @typedef {import('rlwasm').Policy['spec']['inputs'][number]} Input */
/**
 * @typedef {object} Knob
 * @property {string} label
 * @property {number} low
 * @property {number} high
 * @property {boolean} whole
 * @property {number} initial
 * @property {(value: number) => void} set
 * @property {ArrayLike<number>} [quantiles]
 */

/** An input with more values than this has one knob for them all. */
const MAX_KNOBS_PER_INPUT = 400;
const DEVIATIONS = 3;
const HUGE = 1e30;

/** @param {Input} input @param {number} i */
function rangeOf({ kind, role, low, high, mean, std, image }, i) {
  const whole = kind === 'integer' || kind === 'boolean' || role === 'mask';
  if (role === 'mask') return { low: 0, high: 1, whole, initial: 1 };
  if (kind === 'boolean') return { low: 0, high: 1, whole, initial: 0 };
  let [from, to] = whole || kind === 'feature' ? [0, 10] : [-1, 1];
  if (image) [from, to] = [0, 255].map((byte) => (byte - image.center) / (image.divisor || 255));
  if (mean && std && std[i] < HUGE) {
    [from, to] = [mean[i] - DEVIATIONS * std[i], mean[i] + DEVIATIONS * std[i]];
  } else if (low && high && high[i] - low[i] < HUGE) {
    [from, to] = [low[i], high[i]];
  }
  if (whole) [from, to] = [Math.floor(from), Math.ceil(to)];
  const middle = mean?.[i] ?? (from + to) / 2;
  return { low: from, high: to, whole, initial: whole ? Math.min(Math.max(0, from), to) : middle };
}

/**
 * @param {Input} input
 * @param {Float64Array} values Written by the knobs.
 * @param {ArrayLike<number>} [quantiles]
 * @returns {Knob[]}
 */
function knobsOf(input, values, quantiles) {
  const { name, size, kind } = input;
  if (kind === 'one-hot') {
    const set = (/** @type {number} */ index) => void (values.fill(0)[index] = 1);
    return [{ label: name, low: 0, high: size - 1, whole: true, initial: 0, set }];
  }
  if (quantiles || input.image || size > MAX_KNOBS_PER_INPUT) {
    const label = size > 1 ? `${name} (all ${size})` : name;
    const set = (/** @type {number} */ value) => void values.fill(value);
    const initial = quantiles?.[quantiles.length >> 1];
    return [{ label, ...rangeOf(input, 0), ...(quantiles && { initial, quantiles }), set }];
  }
  return Array.from(values, (_, i) => ({
    label: size > 1 ? `${name}[${i}]` : name,
    ...rangeOf(input, i),
    set: (value) => void (values[i] = value),
  }));
}

/**
 * @param {readonly Input[]} inputs
 * @param {Map<string, ArrayLike<number>>} [quantiles] By feature name.
 */
export function createKnobs(inputs, quantiles) {
  const given = inputs.filter(({ role }) => role === 'observation' || role === 'mask');
  const values = Object.fromEntries(given.map(({ name, size }) => [name, new Float64Array(size)]));
  const knobs = given.flatMap((input) =>
    knobsOf(input, values[input.name], quantiles?.get(input.name)),
  );
  for (const knob of knobs) knob.set(knob.initial);
  return { values, knobs };
}
