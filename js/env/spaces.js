// Gymnasium's spaces and step results as plain objects, read from the forms that people write.
import { RlwasmError } from '../errors.js';

/**
 * @typedef {{ type: 'box', shape: number[], low: Float64Array, high: Float64Array }} BoxSpace
 * @typedef {{ type: 'discrete', n: number, start?: number }} DiscreteSpace
 * @typedef {{ type: 'multi-discrete', nvec: number[] }} MultiDiscreteSpace
 * @typedef {{ type: 'multi-binary', n: number }} MultiBinarySpace
 * @typedef {{ type: 'dict', spaces: { [key: string]: Space } }} DictSpace
 * @typedef {{ type: 'tuple', spaces: Space[] }} TupleSpace
 * @typedef {BoxSpace | DiscreteSpace | MultiDiscreteSpace | MultiBinarySpace} LeafSpace
 * @typedef {LeafSpace | DictSpace | TupleSpace} Space
 */

/**
 * A space as it may be written: `type` may be left out, bounds may be one number or nested arrays,
 * and a plain object or array of spaces is a dict or a tuple.
 * @typedef {Space | Record<string, any> | any[]} SpaceLike
 */

/**
 * @typedef {{ observation: any, info: Record<string, any> }} ResetResult
 * @typedef {ResetResult & { reward: number, terminated: boolean, truncated: boolean }} StepResult
 */

/**
 * `reset` gives `{ observation, info }`, `[observation, info]` or the observation alone. `step`
 * gives `{ observation, reward, terminated, truncated, info }` or those in an array. Either may
 * return a promise.
 * @typedef {object} Environment
 * @property {SpaceLike} [observationSpace]
 * @property {SpaceLike} [actionSpace]
 * @property {(seed?: number, options?: any) => any} reset
 * @property {(action: any) => any} step
 * @property {() => Environment} [clone]
 * @property {() => ArrayLike<number | boolean>} [actionMasks] which discrete actions are allowed now
 * @property {() => unknown} [close]
 */

const MAX_DEPTH = 32;
export const MAX_BOX_SIZE = 2 ** 26;

/**
 * @param {any} value
 * @returns {value is ArrayLike<any> & Iterable<any>}
 */
export const isList = (value) => Array.isArray(value) || ArrayBuffer.isView(value);

/**
 * @param {any} value
 * @returns {value is Record<string, any>}
 */
const isRecord = (value) => typeof value === 'object' && value !== null && !isList(value);

/** @param {number[]} shape */
export const sizeOfShape = (shape) => shape.reduce((size, dim) => size * dim, 1);

/**
 * The numbers of a number, a typed array or nested arrays, row by row. A flat list is not copied.
 * @param {any} value
 * @returns {ArrayLike<any>}
 */
export function flatten(value) {
  if (!isList(value)) return [value];
  if (!isList(value[0])) return value;
  /** @type {any[]} */
  const numbers = [];
  /** @type {(list: ArrayLike<any>, depth: number) => void} */
  const append = (list, depth) => {
    for (let i = 0; i < list.length; i++) {
      const item = list[i];
      if (typeof item === 'object' && depth < MAX_DEPTH && isList(item)) append(item, depth + 1);
      else numbers.push(item);
    }
  };
  append(value, 0);
  return numbers;
}

/** @type {(value: any) => number[]} */
export const shapeOf = (value) => (isList(value) ? [value.length, ...shapeOf(value[0])] : []);

/** @type {(path: string, problem: string) => RlwasmError} */
const badSpace = (path, problem) => new RlwasmError('ENVIRONMENT', `${path} ${problem}.`);

/** @type {(values: any, path: string) => number[]} */
function readCounts(values, path) {
  const counts = Array.from(flatten(values), Number);
  if (!counts.every((count) => Number.isInteger(count) && count > 0)) {
    throw badSpace(path, `is ${String(values)}, but must hold whole numbers from 1 up`);
  }
  return counts;
}

/** @type {(bound: any, size: number, path: string) => Float64Array} */
function readBound(bound, size, path) {
  const numbers = Float64Array.from(flatten(bound), (x) => (x === null ? NaN : Number(x)));
  if (numbers.some(Number.isNaN)) {
    throw badSpace(path, 'holds a value that is not a number. Write Infinity for no bound');
  }
  if (numbers.length === size) return numbers;
  if (numbers.length === 1) return new Float64Array(size).fill(numbers[0]);
  throw badSpace(path, `has ${numbers.length} values, but the space has ${size}`);
}

/** @type {(space: Record<string, any>, path: string) => BoxSpace} */
function readBox({ shape: given, low = -Infinity, high = Infinity }, path) {
  const shape = readCounts(given ?? shapeOf(isList(low) ? low : high), `${path}.shape`);
  const size = sizeOfShape(shape);
  if (size > MAX_BOX_SIZE) {
    throw new RlwasmError('TOO_LARGE', `${path} has ${size} values; the limit is ${MAX_BOX_SIZE}.`);
  }
  const lows = readBound(low, size, `${path}.low`);
  const highs = readBound(high, size, `${path}.high`);
  const at = lows.findIndex((bound, i) => bound > highs[i]);
  if (at >= 0) throw badSpace(path, `has low ${lows[at]} above high ${highs[at]} at index ${at}`);
  return { type: 'box', shape, low: lows, high: highs };
}

/** @param {Record<string, any>} space */
function typeOf(space) {
  if (typeof space.type === 'string') return space.type.toLowerCase().replace(/[-_ ]/g, '');
  if (Array.isArray(space) || Array.isArray(space.spaces)) return 'tuple';
  if (Object.values(space).every(isRecord) || isRecord(space.spaces)) return 'dict';
  if (space.nvec !== undefined) return 'multidiscrete';
  if (typeof space.n === 'number') return 'discrete';
  const isBox = ['shape', 'low', 'high'].some((key) => key in space && !isRecord(space[key]));
  return isBox ? 'box' : 'dict';
}

/**
 * Checks a space and gives it in full: with its `type`, and a box with one bound for each value.
 * @param {SpaceLike | undefined} written
 * @param {string} [path] what to call it in messages
 * @param {number} [depth]
 * @returns {Space}
 */
export function readSpace(written, path = 'The space', depth = 0) {
  const space = /** @type {Record<string, any>} */ (written);
  if (!isRecord(space) && !Array.isArray(space)) {
    throw badSpace(path, "must be a space, such as { type: 'box', shape: [3], low: -1, high: 1 }");
  }
  if (depth > MAX_DEPTH) throw badSpace(path, `is nested more than ${MAX_DEPTH} deep`);
  /** @type {(part: any, key: string | number) => Space} */
  const readPart = (part, key) => readSpace(part, `${path}.${key}`, depth + 1);
  switch (typeOf(space)) {
    case 'box':
      return readBox(space, path);
    case 'discrete': {
      const [n] = readCounts(space.n, `${path}.n`);
      return { type: 'discrete', n, ...(space.start ? { start: space.start } : {}) };
    }
    case 'multidiscrete':
      return { type: 'multi-discrete', nvec: readCounts(space.nvec, `${path}.nvec`) };
    case 'multibinary':
      return { type: 'multi-binary', n: sizeOfShape(readCounts(space.n, `${path}.n`)) };
    case 'tuple':
      return { type: 'tuple', spaces: Array.from(space.spaces ?? space, readPart) };
    case 'dict': {
      const parts = Object.entries(space.spaces ?? space).filter(([, part]) => part !== space.type);
      const spaces = Object.fromEntries(parts.map(([key, part]) => [key, readPart(part, key)]));
      return { type: 'dict', spaces };
    }
    default:
      throw badSpace(
        path,
        `has the type "${space.type}". Use box, discrete, multi-discrete, multi-binary, dict or tuple`,
      );
  }
}

/**
 * How many numbers a value of the space has; a discrete value is one.
 * @param {Space} space
 * @returns {number}
 */
export function sizeOfSpace(space) {
  switch (space.type) {
    case 'box':
      return space.low.length;
    case 'discrete':
      return 1;
    case 'multi-discrete':
      return space.nvec.length;
    case 'multi-binary':
      return space.n;
    default:
      return Object.values(space.spaces).reduce((size, part) => size + sizeOfSpace(part), 0);
  }
}

/**
 * Whether a value is a dict or tuple observation of the space, which can look like a reset's result.
 * @param {any} value
 * @param {Space} space
 * @returns {boolean}
 */
function hasStructureOf(value, space) {
  if (space.type !== 'dict' && space.type !== 'tuple') return !isRecord(value) || 'data' in value;
  if (!(space.type === 'dict' ? isRecord(value) : Array.isArray(value))) return false;
  return Object.entries(space.spaces).every(
    ([key, part]) => key in value && hasStructureOf(value[key], part),
  );
}

/**
 * @param {any} result what an environment's `reset` gave
 * @param {Space} [space] its observation space, from `readSpace`
 * @returns {ResetResult}
 */
export function readReset(result, space) {
  if (result === undefined || result === null) {
    throw new RlwasmError('ENVIRONMENT', 'reset() gave nothing. Return { observation, info }.');
  }
  const isNested = space?.type === 'dict' || space?.type === 'tuple';
  if (isNested && hasStructureOf(result, space)) return { observation: result, info: {} };
  if (isRecord(result) && 'observation' in result) {
    return { observation: result.observation, info: result.info ?? {} };
  }
  if (isRecord(result) && 'obs' in result && 'info' in result) {
    return { observation: result.obs, info: result.info ?? {} };
  }
  const isPair = Array.isArray(result) && result.length === 2 && isRecord(result[1] ?? {});
  return { observation: isPair ? result[0] : result, info: (isPair && result[1]) || {} };
}

/**
 * Also reads the older form, in which `done` stands for `terminated` and there is no `truncated`.
 * @param {any} result what an environment's `step` gave
 * @returns {StepResult}
 */
export function readStep(result) {
  let step = result;
  if (Array.isArray(result)) {
    const [observation, reward, terminated, fourth, info] = result;
    const rest = isRecord(fourth) ? { info: fourth } : { truncated: fourth, info };
    step = { observation, reward, terminated, ...rest };
  }
  const observation = step?.observation ?? step?.obs;
  if (observation === undefined || typeof step.reward !== 'number') {
    throw new RlwasmError(
      'ENVIRONMENT',
      'step() must give { observation, reward, terminated, truncated, info }, with a number as reward.',
    );
  }
  return {
    observation,
    reward: step.reward,
    terminated: Boolean(step.terminated ?? step.done),
    truncated: Boolean(step.truncated),
    info: step.info ?? {},
  };
}

/**
 * Calls `next` with a value, at once unless the value is a promise.
 * @param {any} value
 * @param {(value: any) => any} next
 */
export const whenReady = (value, next) =>
  typeof value?.then === 'function' ? value.then(next) : next(value);
