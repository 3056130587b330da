// `rlwasm compare POLICY DEMO`.
import { compareDemonstration, loadDemonstration } from '../mlagents/index.js';
import { counted, figure, report, table, warn } from './output.js';

/** @typedef {import('../mlagents/compare.js').Scores} Scores */

/** @param {number} share */
const percent = (share) => `${(100 * share).toFixed(1)}%`;

/**
 * @param {Scores} scores
 * @param {Scores | null} other
 * @param {number} steps
 */
function describe({ lag, compared, discrete, continuous }, other, steps) {
  const atOtherLag = lag === null ? 'at the other lag' : `at lag ${1 - lag}`;
  const branches = discrete.map((score, i) => [
    i,
    percent(score.agreement),
    `${percent(score.baselineAgreement)} (always ${score.baselineChoice})`,
    other && percent(other.discrete[i].agreement),
  ]);
  const actions = continuous.map((score, i) => [
    i,
    figure(score.meanAbsoluteError),
    figure(score.rmsError),
    score.correlation?.toFixed(3) ?? 'none',
    `${figure(score.baselineRmsError)} (always ${figure(score.baselineAction)})`,
    other && figure(other.continuous[i].rmsError),
  ]);
  /** @type {(heads: string[], rows: unknown[][]) => string[]} */
  const section = (heads, rows) => (rows.length > 0 ? ['', ...table([heads, ...rows])] : []);
  return [
    `Compared ${figure(compared)} of ${counted(steps, 'step')}, ` +
      (lag === null ? "at each file's own action lag." : `at an action lag of ${lag}.`),
    ...section(['Branch', 'Agreement', 'Constant baseline', `Agreement ${atOtherLag}`], branches),
    ...section(
      ['Action', 'Mean error', 'RMS error', 'Correlation', 'Baseline RMS', `RMS ${atOtherLag}`],
      actions,
    ),
  ];
}

/**
 * @param {import('../index.js').Policy} policy
 * @param {string} path
 * @param {0 | 1 | undefined} lag
 * @param {import('./command.js').Flags} flags
 */
export async function compareDemo(policy, path, lag, flags) {
  const demonstration = await loadDemonstration(path, { partial: flags.partial });
  const comparison = compareDemonstration(policy, demonstration, { lag });
  comparison.warnings.forEach(warn);
  const summary = { ...comparison, actions: undefined, recorded: undefined, answered: undefined };
  report(flags, summary, () => describe(comparison, comparison.otherLag, comparison.steps));
}
