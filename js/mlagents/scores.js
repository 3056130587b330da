// How close two columns of actions are, beside the best constant action.

/**
 * @typedef {object} BranchScore
 * @property {number} agreement the share of steps with the same choice
 * @property {number} baselineAgreement that of always making the most recorded choice
 * @property {number} baselineChoice
 */

/**
 * @typedef {object} ContinuousScore
 * @property {number} meanAbsoluteError
 * @property {number} rmsError
 * @property {number | null} correlation Pearson's; null where either side never varies
 * @property {number} baselineRmsError that of always taking the recorded mean
 * @property {number} baselineAction
 */

/**
 * @param {Float64Array} chosen
 * @param {Float64Array} recorded
 * @returns {BranchScore}
 */
export function scoreBranch(chosen, recorded) {
  /** @type {Map<number, number>} */
  const counts = new Map();
  let [same, most, baselineChoice] = [0, 0, 0];
  recorded.forEach((choice, i) => {
    if (choice === chosen[i]) same++;
    const count = (counts.get(choice) ?? 0) + 1;
    counts.set(choice, count);
    if (count > most) [most, baselineChoice] = [count, choice];
  });
  const steps = recorded.length;
  return { agreement: same / steps, baselineAgreement: most / steps, baselineChoice };
}

/**
 * Summed as offsets from the first value, so that the mean of a constant is exactly that constant.
 * @param {Float64Array} values
 */
const meanOf = (values) =>
  values[0] + values.reduce((total, value) => total + (value - values[0]), 0) / values.length;

/**
 * @param {Float64Array} chosen
 * @param {Float64Array} recorded
 * @returns {ContinuousScore}
 */
export function scoreContinuous(chosen, recorded) {
  const steps = recorded.length;
  const [chosenMean, recordedMean] = [meanOf(chosen), meanOf(recorded)];
  let [absolute, squared, chosenSpread, recordedSpread, joint] = [0, 0, 0, 0, 0];
  for (let i = 0; i < steps; i++) {
    const [a, b] = [chosen[i] - chosenMean, recorded[i] - recordedMean];
    const error = chosen[i] - recorded[i];
    absolute += Math.abs(error);
    squared += error * error;
    chosenSpread += a * a;
    recordedSpread += b * b;
    joint += a * b;
  }
  const spread = Math.sqrt(chosenSpread * recordedSpread);
  return {
    meanAbsoluteError: absolute / steps,
    rmsError: Math.sqrt(squared / steps),
    correlation: spread > 0 ? Math.max(-1, Math.min(1, joint / spread)) : null,
    baselineRmsError: Math.sqrt(recordedSpread / steps),
    baselineAction: recordedMean,
  };
}
