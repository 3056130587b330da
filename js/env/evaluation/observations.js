// Gathers single observations into one batch for the policy.
import { RlwasmError } from '../../errors.js';
import { flatten, isList, sizeOfSpace } from '../spaces.js';
import { mismatch } from './actions.js';

/** @import { Space } from '../spaces.js' */
/** @typedef {import('../../policy.js').Policy['spec']} Spec */
/** @typedef {Spec['inputs'][number]} Input */

/**
 * One input's rows.
 * @typedef {object} Column
 * @property {string} name
 * @property {number} width numbers in a row
 * @property {Float64Array | Uint8Array} data bytes are pixels
 * @property {{ width: number, height: number }} [frame] where rows came as ImageData
 */

/** @param {Spec} spec */
export const observationInputs = (spec) => spec.inputs.filter(({ role }) => role === 'observation');

/** @type {(value: any) => boolean} */
const isFrame = (value) => ArrayBuffer.isView(value?.data) && value.width > 0;

/** @type {(value: any) => boolean} */
const isNamed = (value) => typeof value === 'object' && !isList(value) && !isFrame(value);

/** @type {(value: any) => boolean} */
const isBytes = (value) => value instanceof Uint8Array || value instanceof Uint8ClampedArray;

/** @param {string} problem */
const badObservation = (problem) => new RlwasmError('BAD_OBSERVATION', problem);

/**
 * Stricter than Number(), which reads null and '' as 0.
 * @param {unknown} value
 * @param {Input} input
 * @param {number} index
 */
function toNumber(value, input, index) {
  if (typeof value === 'boolean' || typeof value === 'bigint') return Number(value);
  if (value === null && input.kind === 'feature') return NaN;
  const found = typeof value === 'string' ? `the text "${value.slice(0, 40)}"` : String(value);
  throw badObservation(`"${input.name}"[${index}] is ${found}, not a number.`);
}

/**
 * Refuses a shape of the right size whose axes are in another order, which nothing else would show.
 * @param {Input} input
 * @param {readonly number[]} shape
 * @returns {string | undefined} the problem
 */
export function axisProblem(input, shape) {
  const [given, wanted] = [shape, input.shape].map((dims) => dims.filter((dim) => dim > 1));
  if (String(given) === String(wanted) || String(given.toSorted()) !== String(wanted.toSorted())) {
    return undefined;
  }
  return `"${input.name}" has the shape [${input.shape}], not [${shape}]. Transpose the observation`;
}

/**
 * @param {Input} input
 * @param {Space} space
 */
function checkInput(input, space) {
  const isIndex = input.kind === 'one-hot' && space.type === 'discrete';
  const size = isIndex ? space.n : sizeOfSpace(space);
  // Pixels come in several layouts, which the policy tells apart when it sees them.
  if (size !== input.size && !input.image) {
    throw mismatch(`"${input.name}" takes ${input.size} values, but the environment has ${size}`);
  }
  const problem = space.type === 'box' && axisProblem(input, space.shape);
  if (problem) throw mismatch(problem);
}

/**
 * The entry that holds all observations end to end, if the keys are not the policy's input names.
 * @param {Spec} spec
 * @param {string[]} keys
 */
function joinedKey(spec, keys) {
  const inputs = observationInputs(spec);
  if (inputs.every(({ name }) => keys.includes(name))) return undefined;
  const others = keys.filter((key) => !spec.inputs.some(({ name }) => name === key));
  if (spec.joinedName && keys.includes(spec.joinedName)) return spec.joinedName;
  if (inputs.length === 1 && others.length === 1) return others[0];
  const wanted = inputs.map(({ name }) => name).join(', ');
  throw new RlwasmError(
    'MISMATCH',
    `The policy takes ${wanted}, but the observation has ${keys.join(', ') || 'nothing'}. ` +
      'Rename its parts, or join them into one array, as encodeObservations does.',
  );
}

/**
 * @param {Spec} spec
 * @param {Space} space
 */
export function checkObservationSpace(spec, space) {
  const inputs = observationInputs(spec);
  let whole = space;
  if (space.type === 'dict') {
    const key = joinedKey(spec, Object.keys(space.spaces));
    if (key === undefined) {
      return inputs.forEach((input) => checkInput(input, space.spaces[input.name]));
    }
    whole = space.spaces[key];
  }
  if (inputs.length === 1) return checkInput(inputs[0], whole);
  const size = sizeOfSpace(whole);
  if (size !== spec.observationSize) {
    throw mismatch(
      `the policy takes ${spec.observationSize} values, but the environment has ${size}`,
    );
  }
}

/**
 * @param {any} value
 * @returns {ArrayLike<any>}
 */
function numbersOf(value) {
  if (isFrame(value)) return value.data;
  // A tuple may start with a number and go on with lists.
  const isTuple = Array.isArray(value) && value.some(isList);
  return isTuple ? value.flatMap((part) => Array.from(numbersOf(part))) : flatten(value);
}

export class ObservationBatch {
  /** @type {Map<string, Column>} each made when its input is first given */
  columns = new Map();
  #spec;
  #capacity;
  #inputs;
  #optional;

  /**
   * @param {Spec} spec
   * @param {number} capacity rows
   */
  constructor(spec, capacity) {
    this.#spec = spec;
    this.#capacity = capacity;
    this.#inputs = observationInputs(spec);
    this.#optional = spec.inputs.filter(({ role }) => role === 'mask');
  }

  /** Whether the policy can be told which actions are allowed. */
  get takesMask() {
    return this.#optional.length > 0;
  }

  /**
   * Copies an observation, so its owner may reuse it.
   * @param {number} row
   * @param {any} observation one array, or an object of them by input name
   * @param {any} [mask] for a policy with one mask, where the observation does not name it
   */
  put(row, observation, mask) {
    if (observation === undefined || observation === null) {
      throw badObservation(`The observation is ${observation}.`);
    }
    const named = isNamed(observation) ? observation : undefined;
    const key = named && joinedKey(this.#spec, Object.keys(named));
    if (named && key === undefined) {
      for (const input of this.#inputs) this.#store(row, input, named[input.name]);
    } else {
      this.#storeJoined(row, key === undefined ? observation : named[key]);
    }
    for (const input of this.#optional) {
      const given = named?.[input.name] ?? (this.#optional.length === 1 ? mask : undefined);
      if (given ?? this.columns.has(input.name)) {
        this.#store(row, input, given ?? new Array(input.size).fill(1));
      }
    }
  }

  /**
   * @param {number} row
   * @param {any} value
   */
  #storeJoined(row, value) {
    if (this.#inputs.length === 1) return this.#store(row, this.#inputs[0], value);
    const numbers = Array.from(numbersOf(value));
    const size = this.#spec.observationSize;
    if (numbers.length !== size) {
      throw badObservation(`The policy takes ${size} values, but got ${numbers.length}.`);
    }
    let at = 0;
    for (const input of this.#inputs)
      this.#store(row, input, numbers.slice(at, (at += input.size)));
  }

  /**
   * @param {number} row
   * @param {Input} input
   * @param {any} value
   */
  #store(row, input, value) {
    const numbers = numbersOf(value);
    if (input.kind === 'one-hot' && numbers.length === 1 && input.size > 1) {
      return this.#storeIndex(row, input, numbers[0]);
    }
    const isPixels = Boolean(input.image) && isBytes(numbers);
    const { width, data } = this.#columnOf(input, isPixels ? value : undefined);
    if (numbers.length !== width) {
      throw badObservation(`"${input.name}" takes ${width} values, but got ${numbers.length}.`);
    }
    if (isPixels !== isBytes(data)) {
      throw badObservation(`"${input.name}" came both as bytes and as other numbers. Keep to one.`);
    }
    if (isPixels) return data.set(numbers, row * width);
    for (let i = 0, at = row * width; i < width; i++) {
      const number = numbers[i];
      data[at + i] = typeof number === 'number' ? number : toNumber(number, input, i);
    }
  }

  /**
   * @param {number} row
   * @param {Input} input
   * @param {number} index
   */
  #storeIndex(row, input, index) {
    const { width, data } = this.#columnOf(input);
    if (!Number.isInteger(index) || index < 0 || index >= width) {
      throw badObservation(`"${input.name}" takes an index from 0 to ${width - 1}, not ${index}.`);
    }
    data.fill(0, row * width, (row + 1) * width)[row * width + index] = 1;
  }

  /**
   * @param {Input} input
   * @param {any} [pixels]
   */
  #columnOf({ name, size, role }, pixels) {
    let column = this.columns.get(name);
    if (!column) {
      const width = pixels ? numbersOf(pixels).length : size;
      const data = new (pixels ? Uint8Array : Float64Array)(this.#capacity * width);
      const frame = isFrame(pixels) ? { width: pixels.width, height: pixels.height } : undefined;
      column = { name, width, data: role === 'mask' ? data.fill(1) : data, frame };
      this.columns.set(name, column);
    }
    return column;
  }

  /**
   * @param {number} from
   * @param {number} to
   */
  copyRow(from, to) {
    for (const { data, width } of this.columns.values()) {
      data.copyWithin(to * width, from * width, (from + 1) * width);
    }
  }

  /**
   * Rows as the policy takes them.
   * @param {number} start
   * @param {number} end
   * @returns {any}
   */
  rows(start, end) {
    /** @type {Record<string, unknown>} */
    const named = Object.create(null);
    for (const { name, width, data, frame } of this.columns.values()) {
      const rows = data.subarray(start * width, end * width);
      named[name] = frame ? { ...frame, data: rows } : rows;
    }
    return named;
  }

  /**
   * @param {import('./extremes.js').Extremes} extremes
   * @param {number} count rows
   */
  showTo(extremes, count) {
    for (const { name, width, data } of this.columns.values()) {
      if (!isBytes(data)) extremes.see(name, data, width, count);
    }
  }
}
