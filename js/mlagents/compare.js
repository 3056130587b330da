// Replays a recording's observations through a policy, and scores its actions against the record.
import { RlwasmError } from '../errors.js';
import { actionParts } from './action-parts.js';
import { alignWithLags, emptyActions, lagsOf } from './align.js';
import { connect } from './feeds.js';
import { isDemonstration } from './load.js';
import { scoreBranch, scoreContinuous } from './scores.js';

/** @typedef {import('./load.js').Demonstration} Demonstration */
/** @typedef {import('./action-parts.js').ActionParts} ActionParts */
/** @typedef {import('../index.js').Policy} Policy */

/**
 * @typedef {object} Scores
 * @property {0 | 1 | null} lag null where the files differ in it
 * @property {number} compared how many steps have a recorded answer
 * @property {import('./scores.js').BranchScore[]} discrete
 * @property {import('./scores.js').ContinuousScore[]} continuous
 */

/**
 * @typedef {object} Replay
 * @property {number} steps
 * @property {ActionParts} actions the policy's answer to each step's observation
 * @property {ActionParts} recorded the recorded answer to it, with the lag taken out
 * @property {Uint8Array} answered 0 where none was recorded and `recorded` holds zeros
 * @property {Scores | null} otherLag the scores had the other lag been right
 * @property {string[]} warnings
 */

/** @typedef {Scores & Replay} Comparison */

/** Observation values in one call of the policy. */
const BATCH_VALUES = 1 << 18;

/** @param {Demonstration} demonstration */
function findEpisodeStarts({ steps, files, dones }) {
  const starts = new Uint8Array(steps);
  for (const { start, steps: count, doneStartsEpisode } of files) {
    const delay = doneStartsEpisode ? 0 : 1;
    starts.set(dones.subarray(start, start + count - delay), start + delay);
    starts[start] = 1;
  }
  return starts;
}

/**
 * @param {Policy} policy
 * @param {Demonstration} demonstration
 * @param {[string, import('./feeds.js').Feed][]} feeds
 */
function replay(policy, demonstration, feeds) {
  const { steps, spec } = demonstration;
  const actions = emptyActions(demonstration);
  // An agent of its own, so that the policy's memory stays as the caller left it.
  const agent = policy.spec.recurrent ? policy.agents(1) : undefined;
  const starts = findEpisodeStarts(demonstration);
  const batch = agent ? 1 : Math.ceil(BATCH_VALUES / policy.spec.observationSize);
  try {
    for (let first = 0; first < steps; first += batch) {
      const count = Math.min(batch, steps - first);
      if (starts[first]) agent?.reset();
      const inputs = Object.fromEntries(feeds.map(([name, feed]) => [name, feed(first, count)]));
      const { continuous, discrete } = actionParts((agent ?? policy).act(inputs));
      actions.continuous.set(continuous, first * spec.continuousSize);
      actions.discrete.set(discrete, first * spec.discreteBranches.length);
    }
  } finally {
    agent?.dispose();
  }
  return actions;
}

/**
 * @param {ActionParts} actions
 * @param {ReturnType<typeof alignWithLags>} aligned
 * @returns {Scores | null} null if no step has an answer
 */
function score(actions, { recorded, answered, lag }) {
  const rows = Uint32Array.from(answered.keys()).filter((step) => answered[step]);
  if (rows.length === 0) return null;
  /** @type {<Score>(part: keyof ActionParts, of: (a: Float64Array, b: Float64Array) => Score) => Score[]} */
  const scoreEach = (part, of) => {
    const width = actions[part].length / answered.length;
    const column = (/** @type {ActionParts} */ side, /** @type {number} */ index) =>
      new Float64Array(rows).map((step) => side[part][step * width + index]);
    return Array.from({ length: width }, (_, i) => of(column(actions, i), column(recorded, i)));
  };
  return {
    lag,
    compared: rows.length,
    discrete: scoreEach('discrete', scoreBranch),
    continuous: scoreEach('continuous', scoreContinuous),
  };
}

/**
 * How closely a policy's deterministic actions follow a recording. Throws MISMATCH if the two do
 * not describe the same task.
 * @param {Policy} policy
 * @param {Demonstration} demonstration
 * @param {{ lag?: 0 | 1 }} [options] `lag` overrides each file's `actionLag`
 * @returns {Comparison}
 */
export function compareDemonstration(policy, demonstration, options = {}) {
  if (!Object(policy).spec?.inputs || !isDemonstration(demonstration)) {
    throw new RlwasmError(
      'BAD_ARGUMENT',
      'compareDemonstration takes what loadPolicy and loadDemonstration resolve to, in that order.',
    );
  }
  const lags = lagsOf(demonstration, options);
  const { feeds, warnings } = connect(policy, demonstration);
  const actions = replay(policy, demonstration, feeds);
  const aligned = alignWithLags(demonstration, lags);
  const scores = score(actions, aligned);
  if (!scores) {
    throw new RlwasmError(
      'MISMATCH',
      'No observation of the recording has a recorded action to compare with. Record more steps.',
    );
  }
  const otherLags = lags.map((used) => (used ? 0 : 1));
  return {
    steps: demonstration.steps,
    ...scores,
    otherLag: score(actions, alignWithLags(demonstration, otherLags)),
    warnings,
    actions,
    recorded: aligned.recorded,
    answered: aligned.answered,
  };
}
