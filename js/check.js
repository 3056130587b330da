// Finds observations that are far from anything the policy saw in training.
import { Feeder } from './feeder.js';

/**
 * @typedef {object} Finding
 * @property {string} input
 * @property {number} index within the input
 * @property {number} row
 * @property {number} value
 * @property {number} [standardized] in standard deviations from the training mean
 * @property {string} message
 */

// Sound rollouts pass 10 deviations on rare events such as contacts; a wrong unit or model passes this.
const FAR_DEVIATIONS = 50;

/** @param {number} x */
const rounded = (x) => Number(x.toPrecision(6));

/**
 * @param {import('./spec.js').InputSpec} input
 * @param {number} index
 * @param {number} value
 * @returns {{ reason: string, standardized?: number } | undefined}
 */
function judge({ kind, mean, std, low, high }, index, value) {
  if (!Number.isFinite(value)) return kind === 'feature' ? undefined : { reason: 'not finite' };
  const standardized = mean && std ? (value - mean[index]) / std[index] : 0;
  if (mean && Math.abs(standardized) > FAR_DEVIATIONS) {
    const distance = `${Math.round(Math.abs(standardized))} standard deviations`;
    return {
      reason: `${distance} from its training mean of ${rounded(mean[index])}`,
      standardized,
    };
  }
  // Simulators overshoot their declared bounds a little.
  const margin = low && high ? (high[index] - low[index]) / 2 : Infinity;
  if (low && high && (value < low[index] - margin || value > high[index] + margin)) {
    return {
      reason: `far outside its bounds of ${rounded(low[index])} to ${rounded(high[index])}`,
    };
  }
  return undefined;
}

export class Checker {
  #feeder;

  /** @param {import('./spec.js').Spec} spec */
  constructor(spec) {
    this.#feeder = new Feeder(spec, false, () => {});
  }

  /** @param {unknown} observation */
  check(observation) {
    const feeder = this.#feeder;
    const rows = feeder.countRows(observation);
    for (const port of feeder.ports) {
      const length = rows * port.input.size;
      if (port.view.length < length) port.view = new Float64Array(length);
    }
    feeder.feed(observation, rows);
    /** @type {Finding[]} */
    const findings = [];
    for (const { input, view, isChanged: holdsPixels } of feeder.observations) {
      for (let at = 0; !holdsPixels && at < rows * input.size; at++) {
        const index = at % input.size;
        const value = view[at];
        const verdict = judge(input, index, value);
        if (!verdict) continue;
        const { reason, ...measures } = verdict;
        const message = `${input.name}[${index}] is ${rounded(value)}, ${reason}.`;
        const row = Math.floor(at / input.size);
        findings.push({ input: input.name, index, row, value, ...measures, message });
      }
    }
    return findings;
  }
}
