// Allocates the arrays of a recording or a buffer, within one limit.
import { RlwasmError } from '../errors.js';

const MAX_BYTES = 2 ** 32;

/**
 * @template Columns
 * @param {number} rows
 * @param {number} rowBytes
 * @param {string} cure
 * @param {() => Columns} allocate
 */
export function allocateRows(rows, rowBytes, cure, allocate) {
  const need = `${rows} rows of ${rowBytes} bytes`;
  if (rows * rowBytes > MAX_BYTES) {
    throw new RlwasmError('TOO_LARGE', `${need} are past the limit of 4 GiB. ${cure}`);
  }
  try {
    return allocate();
  } catch (cause) {
    if (!(cause instanceof RangeError)) throw cause;
    throw new RlwasmError('OUT_OF_MEMORY', `${need} do not fit in memory. ${cure}`, { cause });
  }
}

/** @param {number[]} numbers */
export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/**
 * Copies rows `first` to `first + count` of each column side by side into `into`.
 * @param {{ values: Float32Array | Int32Array, size: number }[]} columns
 * @param {number} first
 * @param {number} count
 * @param {Float32Array} into
 */
export function joinRows(columns, first, count, into) {
  const width = sum(columns.map(({ size }) => size));
  let offset = 0;
  for (const { values, size } of columns) {
    if (size === width) into.set(values.subarray(first * size, (first + count) * size));
    for (let row = 0; row < count && size < width; row++) {
      const [from, to] = [(first + row) * size, row * width + offset];
      for (let i = 0; i < size; i++) into[to + i] = values[from + i];
    }
    offset += size;
  }
  return into;
}
