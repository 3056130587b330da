// Recognizing pixels among observations. Converting them is src/runtime/pixels.c's job.
import { RlwasmError } from './errors.js';
import { countNumbers, isList, writeNumbers } from './numbers.js';

/** @typedef {Uint8Array | Uint8ClampedArray} Bytes */
/** @typedef {{ data: Bytes, width: number, height: number }} Picture such as an ImageData */

/** @type {(value: unknown) => value is Bytes} */
const isBytes = (value) => value instanceof Uint8Array || value instanceof Uint8ClampedArray;

/**
 * @param {unknown} value
 * @returns {value is Picture}
 */
export const isPicture = (value) => isBytes(Object(value).data) && 'width' in Object(value);

/**
 * Whether a value for an image input is pixels, and not the input's own numbers. A Uint8Array of
 * the input's size is the latter where the trainer's observations were bytes too.
 * @param {import('./spec.js').InputSpec} input
 * @param {unknown} value
 * @param {number} [rows] unless known, any whole number
 * @returns {boolean}
 */
export function isPixels(input, value, rows) {
  const { image, size } = input;
  if (!image) return false;
  if (Array.isArray(value)) return isPixels(input, value[0], 1);
  if (value instanceof Uint8Array && image.takesBytes) {
    return rows ? value.length !== rows * size : value.length % size !== 0;
  }
  return isBytes(value) || isPicture(value);
}

/**
 * Checks the pixels of `rows` agents, and gives their bytes in one piece or one for each.
 * @param {import('./spec.js').InputSpec} input
 * @param {unknown} value
 * @param {number} rows
 */
export function readPixels({ name, image }, value, rows) {
  const { width = 0, height = 0 } = image ?? {};
  /** @param {string} found */
  const refusal = (found) =>
    new RlwasmError(
      'BAD_OBSERVATION',
      `Input "${name}" takes ${rows} image(s) of ${width} x ${height} pixels, but got ${found}.`,
    );
  const pieces = [value].flat().map((piece) => {
    if (isBytes(piece)) return piece;
    if (!isPicture(piece)) throw refusal('something else');
    if (piece.width === width && piece.height === height) return piece.data;
    throw refusal(`one of ${piece.width} x ${piece.height}`);
  });
  const channels = (pieces[0].length * pieces.length) / (rows * width * height);
  const count = isBytes(value) ? rows : pieces.length;
  if (count !== rows) throw refusal(`${count}`);
  if (![1, 3, 4].includes(channels) || pieces.some(({ length }) => length !== pieces[0].length)) {
    throw refusal(`${pieces[0].length} bytes, which is not grey, RGB or RGBA`);
  }
  return { pieces, channels };
}

/**
 * Nested arrays show their axes, so an image with its channels on the other side is turned, as
 * Stable-Baselines3's `predict` does, and one of another shape is refused.
 * @param {import('./spec.js').InputSpec} input
 * @param {unknown} value
 * @returns {unknown}
 */
export function inLayout(input, value) {
  const dims = [];
  for (let part = value; isList(part) && dims.length < 16; part = part[0]) dims.push(part.length);
  const { height = 0, width = 0, channelsFirst } = input.image ?? {};
  const channels = input.size / height / width;
  const layouts = [`${height},${width},${channels}`, `${channels},${height},${width}`];
  const [own, other] = channelsFirst ? layouts.reverse() : layouts;
  const given = String(dims.slice(-3));
  if (dims.length < 3 || given === own || (channels === 1 && given !== other)) return value;
  if (given !== other) {
    throw new RlwasmError('BAD_OBSERVATION', `Input "${input.name}" is [${own}], not [${given}].`);
  }
  const flat = new Float64Array(countNumbers(value));
  writeNumbers(value, flat, 0, input.name, false);
  const columns = channelsFirst ? height * width : channels;
  return flat.map((_, i) => {
    const at = i % input.size;
    return flat[i - at + (at % columns) * (input.size / columns) + Math.floor(at / columns)];
  });
}
