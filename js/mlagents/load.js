import { RlwasmError, checkOptions } from '../errors.js';
import { openWorkbench } from '../import/workbench.js';
import { allocateRows, sum } from './columns.js';
import { openRecordings } from './files.js';
import { Reader } from './reader.js';

/** @typedef {import('./structs.js').DemoSpec} DemoSpec */
/** @typedef {import('./reader.js').Scan} Scan */

/**
 * Each array has one row a step.
 * @typedef {object} StepColumns
 * @property {Float32Array[]} observations one array per sensor, in the file's order
 * @property {Float32Array} rewards collected since the step before
 * @property {Uint8Array} dones
 * @property {Uint8Array} interrupted 1 where the episode reached its step limit
 * @property {Int32Array} agentIds
 * @property {Float32Array} continuousActions as stored: see `actionLag`
 * @property {Int32Array} discreteActions
 * @property {Uint8Array} hasAction 0 where the step stores no action and its row is zeros
 * @property {Uint8Array | null} actionMasks 1 forbids a choice; null if no step has a mask
 */

/**
 * @typedef {object} DemoFile
 * @property {string} name
 * @property {import('./structs.js').DemoMetadata} metadata
 * @property {number} start its first row
 * @property {number} steps
 * @property {'flat' | 'pair'} layout
 * @property {boolean} legacyActions whether it uses the action field from before hybrid actions
 * @property {number} trailingBytes
 * @property {boolean} cutOff
 * @property {0 | 1} actionLag the answer to step t's observation is stored in step t + actionLag
 * @property {boolean} doneStartsEpisode a done step holds the next episode's first observation,
 *   not this one's last
 */

/**
 * @typedef {StepColumns & { metadata: import('./structs.js').DemoMetadata, spec: DemoSpec,
 *   steps: number, files: DemoFile[] }} Demonstration
 */

/**
 * @typedef {object} DemoOptions
 * @property {boolean} [partial] keep the whole steps of a file that is cut off
 * @property {AbortSignal} [signal]
 * @property {(progress: { loaded: number, total: number }) => void} [onProgress] bytes decoded
 * @property {import('../wasm/instance.js').Precompiled} [module]
 */

export const DEMO_OPTIONS = ['partial', 'signal', 'onProgress', 'module'];

/** Rewards, agent ids and three flags. */
const FIXED_ROW_BYTES = 11;

/**
 * Puts the file's name before the message of anything that `work` throws.
 * @template Result
 * @param {string} name
 * @param {Promise<Result>} work
 */
const naming = (name, work) =>
  work.catch((error) => {
    if (!name || !(error instanceof RlwasmError)) throw error;
    throw new RlwasmError(error.code, `${name}: ${error.message}`, { cause: error.cause });
  });

/**
 * @param {DemoSpec} spec
 * @param {DemoSpec} other files from before 2021 have no sensor names to hold against it
 */
function describeSpec({ observations, continuousSize, discreteBranches }, other) {
  const sensors = observations.map(({ name, shape, channelsFirst }, i) => {
    const label = name && other.observations[i]?.name ? `${name} ` : '';
    return `${label}[${shape.join(', ')}]${channelsFirst ? ' (channels first)' : ''}`;
  });
  return (
    `observations ${sensors.join(', ') || 'none'}, ${continuousSize} continuous actions and ` +
    `branches [${discreteBranches.join(', ')}]`
  );
}

/**
 * @param {Scan[]} scans
 * @param {string[]} names
 */
function checkSameSpec([first, ...others], names) {
  others.forEach(({ spec }, i) => {
    const [expected, found] = [describeSpec(first.spec, spec), describeSpec(spec, first.spec)];
    if (expected === found) return;
    throw new RlwasmError(
      'MISMATCH',
      `${names[i + 1]} has ${found}, but ${names[0]} has ${expected}. Load recordings of ` +
        'different behaviours separately.',
    );
  });
}

/**
 * @param {DemoSpec} spec
 * @param {number} steps
 * @returns {StepColumns}
 */
function allocateColumns({ observations, continuousSize, discreteBranches }, steps) {
  const values = sum(observations.map(({ size }) => size)) + continuousSize;
  const rowBytes = 4 * (values + discreteBranches.length) + sum(discreteBranches) + FIXED_ROW_BYTES;
  return allocateRows(steps, rowBytes, 'Load fewer or shorter recordings at a time.', () => ({
    observations: observations.map(({ size }) => new Float32Array(steps * size)),
    rewards: new Float32Array(steps),
    dones: new Uint8Array(steps),
    interrupted: new Uint8Array(steps),
    agentIds: new Int32Array(steps),
    continuousActions: new Float32Array(steps * continuousSize),
    discreteActions: new Int32Array(steps * discreteBranches.length),
    hasAction: new Uint8Array(steps),
    actionMasks: null,
  }));
}

/**
 * Unity's recorder writes a step before its decision is made, so the action comes a step late. It
 * also leaves a trailer, unless it is stopped short. Files without one were written from Python,
 * with each action beside its observation; those converted from the flat layout end without one.
 * @param {string} name
 * @param {Awaited<ReturnType<Reader['read']>>} facts
 * @param {number} start
 * @param {Uint8Array} hasAction
 * @returns {DemoFile}
 */
function describeFile(name, facts, start, hasAction) {
  const flat = facts.layout === 'flat';
  const fromUnity = facts.trailingBytes > 0 || facts.metadata.numberSteps === 0 || facts.cutOff;
  const converted = !fromUnity && !hasAction[start + facts.steps - 1];
  return {
    name,
    start,
    ...facts,
    actionLag: flat || fromUnity ? 1 : 0,
    doneStartsEpisode: flat || converted,
  };
}

/** @param {DemoFile[]} files */
function joinMetadata(files) {
  const headers = files.map(({ metadata }) => metadata);
  if (headers.length === 1) return headers[0];
  const numberEpisodes = sum(headers.map((header) => header.numberEpisodes));
  const reward = sum(headers.map((header) => header.meanReward * header.numberEpisodes));
  return {
    ...headers[0],
    numberSteps: sum(headers.map((header) => header.numberSteps)),
    numberEpisodes,
    meanReward: numberEpisodes && reward / numberEpisodes,
  };
}

/**
 * Reads Unity ML-Agents recordings, end to end.
 * @param {import('./files.js').DemoSource} source a file, a folder (sorted by name) or a list
 * @param {DemoOptions} [options]
 * @returns {Promise<Demonstration>}
 */
export async function loadDemonstration(source, options = {}) {
  checkOptions(options, DEMO_OPTIONS);
  const { partial = false, signal, onProgress } = options;
  const [recordings, bench] = await Promise.all([
    openRecordings(source, { signal }),
    openWorkbench('demo', options),
  ]);
  const names = recordings.map(({ name }, i) => name || (recordings[1] ? `Recording ${i}` : ''));
  const reader = new Reader(bench, signal);
  const scans = [];
  for (const [i, file] of recordings.entries()) {
    scans.push(await naming(names[i], reader.scan(file, partial)));
  }
  checkSameSpec(scans, names);

  const { spec } = scans[0];
  const steps = sum(scans.map((scan) => scan.steps));
  const columns = allocateColumns(spec, steps);
  const total = sum(recordings.map(({ size }) => size));
  const files = [];
  let [start, loaded] = [0, 0];
  for (const [i, scan] of scans.entries()) {
    const report = (/** @type {number} */ at) => onProgress?.({ loaded: loaded + at, total });
    const facts = await naming(names[i], reader.read(scan, columns, start, report));
    report(scan.file.size);
    files.push(describeFile(scan.file.name, facts, start, columns.hasAction));
    start += scan.steps;
    loaded += scan.file.size;
  }
  return { metadata: joinMetadata(files), spec, steps, ...columns, files };
}

/**
 * @param {unknown} value
 * @returns {value is Demonstration}
 */
export const isDemonstration = (value) =>
  Array.isArray(Object(value).files) && Object(value).rewards instanceof Float32Array;
