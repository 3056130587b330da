// `rlwasm compare POLICY CASES.npz`: does a policy reproduce what its trainer computed?
import { RlwasmError } from '../errors.js';
import { actionParts } from '../mlagents/action-parts.js';
import { describeArray, readCases } from './cases.js';
import { EXIT } from './command.js';
import { counted, figure, report, table } from './output.js';

/** @typedef {import('../index.js').Policy} Policy */
/** @typedef {Awaited<ReturnType<typeof readCases>>} Cases */

const BATCH_ROWS = 256;
const SHOWN_VALUES = 24;

/**
 * @param {Cases} cases
 * @param {number} first
 * @param {number} count
 */
function sliceObservations({ rows, observations }, first, count) {
  const slices = [...observations].map(([name, { data }]) => {
    const width = data.length / rows;
    return /** @type {const} */ ([name, data.subarray(first * width, (first + count) * width)]);
  });
  return slices[0][0] === null ? slices[0][1] : Object.fromEntries(slices);
}

/**
 * @param {Policy} policy
 * @param {Cases} cases
 * @returns {Float64Array[]} the policy's side of each of `cases.expected`
 */
function runCases(policy, cases) {
  const { rows, expected, observations } = cases;
  const computed = expected.map(({ width }) => new Float64Array(rows * width));
  /** @type {(first: number, count: number) => void} */
  const runRows = (first, count) => {
    if (cases.startsEpisode(first)) policy.reset();
    let actions;
    try {
      actions = actionParts(policy.act(sliceObservations(cases, first, count)));
    } catch (cause) {
      if (!(cause instanceof RlwasmError)) throw cause;
      if (count === 1)
        throw new RlwasmError(cause.code, `Row ${first}: ${cause.message}`, { cause });
      // One at a time, to name the row at fault.
      for (let row = first; row < first + count; row++) runRows(row, 1);
      return;
    }
    expected.forEach(({ part, width }, i) => {
      if (actions[part].length === count * width)
        return computed[i].set(actions[part], first * width);
      throw new RlwasmError(
        'MISMATCH',
        `${[...observations.values()].map(describeArray).join(', ')}, but the policy takes ` +
          `${policy.spec.observationSize} values a row. Save one observation for each action.`,
      );
    });
  };
  const batch = policy.spec.recurrent ? 1 : BATCH_ROWS;
  for (let first = 0; first < rows; first += batch) runRows(first, Math.min(batch, rows - first));
  return computed;
}

/**
 * A wrong choice or a NaN is worse than any finite error.
 * @param {Cases} cases
 * @param {Float64Array[]} computed
 * @param {number} tolerance
 */
function findDifferences({ rows, expected }, computed, tolerance) {
  let worst = { row: 0, index: 0, error: 0 };
  let [differingRows, maxError] = [0, 0];
  for (let row = 0; row < rows; row++) {
    let [differs, index] = [false, 0];
    expected.forEach(({ part, width, data }, i) => {
      for (let at = row * width; at < (row + 1) * width; at++, index++) {
        const gap = Math.abs(computed[i][at] - data[at]);
        const isNumber = part === 'continuous' && Number.isFinite(gap);
        const error = isNumber ? gap / Math.max(1, Math.abs(data[at])) : gap === 0 ? 0 : Infinity;
        if (isNumber) maxError = Math.max(maxError, gap);
        if (error > worst.error) worst = { row, index, error };
        differs ||= error > tolerance;
      }
    });
    differingRows += Number(differs);
  }
  /** @param {ArrayLike<number>[]} sides */
  const rowOf = (sides) =>
    expected.flatMap(({ width }, i) =>
      Array.from({ length: width }, (_, at) => sides[i][worst.row * width + at]),
    );
  return {
    differingRows,
    maxError,
    worst: {
      row: worst.row,
      index: worst.index,
      expected: rowOf(expected.map(({ data }) => data)),
      actual: rowOf(computed),
    },
  };
}

/**
 * Enough digits to show a difference between two float32 values.
 * @param {ArrayLike<number>} values
 * @param {number} [first]
 */
const listed = (values, first = 0) => [
  ...Array.from(values)
    .slice(first, first + SHOWN_VALUES)
    .map((value) => Number(value.toPrecision(7))),
  ...(values.length > first + SHOWN_VALUES ? ['...'] : []),
];

/**
 * @param {Policy} policy
 * @param {string} path
 * @param {number} tolerance
 * @param {import('./command.js').Flags} flags
 */
export async function compareCases(policy, path, tolerance, flags) {
  const { problem } = policy.spec.action;
  if (problem) throw new RlwasmError('NO_ACTION', problem);
  const cases = await readCases(path, policy.spec);
  const { rows } = cases;
  const { differingRows, maxError, worst } = findDifferences(
    cases,
    runCases(policy, cases),
    tolerance,
  );
  const ok = differingRows === 0;
  const observation = sliceObservations(cases, worst.row, 1);
  const result = { ok, rows, differingRows, tolerance, maxError, worst: { ...worst, observation } };

  report(flags, result, () => {
    const first = worst.index - (worst.index % SHOWN_VALUES);
    const inputs = ArrayBuffer.isView(observation) ? { observation } : observation;
    return [
      (ok
        ? `All ${counted(rows, 'row')} match.`
        : `${figure(differingRows)} of ${counted(rows, 'row')} differ.`) +
        (policy.spec.action.continuous ? ` The largest error is ${figure(maxError)}.` : ''),
      '',
      `Worst: row ${worst.row}, action ${worst.index}`,
      ...table(
        [
          ['action', ...listed([...worst.actual.keys()], first)],
          ['saved', ...listed(worst.expected, first)],
          ['policy', ...listed(worst.actual, first)],
        ],
        2,
      ),
      ...Object.entries(inputs).map(([name, values]) => `  ${name}: ${listed(values).join(' ')}`),
      ...(ok
        ? []
        : ['', 'Check that the saved actions are deterministic, and the observations raw.']),
    ];
  });
  return ok ? 0 : EXIT.failed;
}
