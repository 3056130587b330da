// Checks the builder's arguments, which C would take as unsigned words whatever they were.
import { flatten } from '../env/spaces.js';
import { RlwasmError } from '../errors.js';

export const MAX_RANK = 8;
const MAX_COUNT = 2 ** 26;

/** @type {(isValid: unknown, message: string) => asserts isValid} */
export function check(isValid, message) {
  if (!isValid) throw new RlwasmError('BAD_ARGUMENT', message);
}

/** @type {(value: any, label: string, least?: number, most?: number) => number} */
export function countOf(value, label, least = 1, most = MAX_COUNT) {
  check(
    Number.isInteger(value) && value >= least && value <= most,
    `${label} is ${value}, but must be a whole number from ${least} to ${most}.`,
  );
  return value;
}

/** @type {(value: number | readonly number[], label: string, least?: number) => number[]} */
export function pairOf(value, label, least) {
  const pair = Array.isArray(value) ? value : [value, value];
  check(pair.length === 2, `${label} must be a number or [vertical, horizontal].`);
  return pair.map((count) => countOf(count, label, least));
}

/**
 * The words of an `rlw_shape`.
 * @param {number | readonly number[]} shape
 */
export function shapeWords(shape) {
  const dims = Array.from(flatten(shape), (dim) => countOf(dim, 'A dimension'));
  check(dims.length <= MAX_RANK, `A shape has up to ${MAX_RANK} axes, not ${dims.length}.`);
  return [dims.length, ...dims, ...new Array(MAX_RANK - dims.length).fill(0)];
}

/** @type {(names: readonly string[], name: string, label: string) => number} */
export function indexOf(names, name, label) {
  check(names.includes(name), `Unknown ${label} "${name}". Use one of ${names.join(', ')}.`);
  return names.indexOf(name);
}

/**
 * `size` numbers, from that many or from one for all.
 * @type {(numbers: any, size: number, label: string) => Float64Array}
 */
export function numbersOf(numbers, size, label) {
  const list = Float64Array.from(flatten(numbers));
  check(!list.some(Number.isNaN), `${label} must hold numbers only.`);
  check(
    list.length === size || list.length === 1,
    `${label} has ${list.length} values, not ${size}.`,
  );
  return list.length === size ? list : new Float64Array(size).fill(list[0]);
}
