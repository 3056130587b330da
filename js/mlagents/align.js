// Moves each recorded action beside the observation that it answers.
import { RlwasmError, checkOptions } from '../errors.js';

/** @typedef {import('./load.js').Demonstration} Demonstration */

/** @param {Demonstration} demonstration */
export const emptyActions = ({ steps, spec }) => ({
  continuous: new Float32Array(steps * spec.continuousSize),
  discrete: new Int32Array(steps * spec.discreteBranches.length),
});

/**
 * @param {Demonstration} demonstration
 * @param {{ lag?: 0 | 1 }} options
 */
export function lagsOf({ files }, options) {
  checkOptions(options, ['lag']);
  const { lag } = options;
  if (lag !== undefined && lag !== 0 && lag !== 1) {
    throw new RlwasmError('BAD_ARGUMENT', `lag must be 0 or 1, not ${lag}.`);
  }
  return files.map(({ actionLag }) => lag ?? actionLag);
}

/**
 * @param {Demonstration} demonstration
 * @param {(0 | 1)[]} lags one per file
 */
export function alignWithLags(demonstration, lags) {
  const { steps, files, dones, hasAction, continuousActions, discreteActions } = demonstration;
  const recorded = emptyActions(demonstration);
  const answered = new Uint8Array(steps);
  const [continuous, discrete] = [continuousActions.length / steps, discreteActions.length / steps];
  files.forEach(({ start, steps: count, doneStartsEpisode }, file) => {
    for (let step = start, from = start + lags[file]; from < start + count; step++, from++) {
      // An episode's last observation asks for no decision, so whatever follows it is no answer.
      if (!hasAction[from] || (dones[step] && !doneStartsEpisode)) continue;
      answered[step] = 1;
      for (let i = 0; i < continuous; i++) {
        recorded.continuous[step * continuous + i] = continuousActions[from * continuous + i];
      }
      for (let i = 0; i < discrete; i++) {
        recorded.discrete[step * discrete + i] = discreteActions[from * discrete + i];
      }
    }
  });
  return { recorded, answered, lag: lags.every((lag) => lag === lags[0]) ? lags[0] : null };
}

/**
 * Row t of `recorded` is the action taken on step t's observation, or zeros where `answered` is 0.
 * @param {Demonstration} demonstration
 * @param {{ lag?: 0 | 1 }} [options] `lag` overrides each file's `actionLag`
 */
export const alignActions = (demonstration, options = {}) =>
  alignWithLags(demonstration, lagsOf(demonstration, options));
