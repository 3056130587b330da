// Values of the right size whose axes are in another order, which nothing else would show.
import { flatten } from './spaces.js';

/** @import { InputSpec } from '../spec.js' */

/**
 * @param {InputSpec} input
 * @param {readonly number[]} shape
 * @returns {string | undefined} the problem, if the shape is a permutation of the input's
 */
export function axisProblem(input, shape) {
  const [given, wanted] = [shape, input.shape].map((dims) => dims.filter((dim) => dim > 1));
  if (String(given) === String(wanted) || String(given.toSorted()) !== String(wanted.toSorted())) {
    return undefined;
  }
  return `"${input.name}" has the shape [${input.shape}], not [${shape}]. Transpose the observation`;
}

/**
 * Whether an image of this shape needs `channelsFirst` to fit the input.
 * @param {InputSpec} input
 * @param {readonly number[]} shape
 */
export function hasChannelsLast(input, shape) {
  const [channels, ...plane] = input.shape;
  const isMoved = String(shape) === String([...plane, channels]);
  return Boolean(input.image?.channelsFirst && isMoved && axisProblem(input, shape));
}

/**
 * @param {any} image
 * @param {number} channels
 */
export function channelsFirst(image, channels) {
  const numbers = /** @type {any} */ (flatten(image));
  const [moved, plane] = [numbers.slice(), numbers.length / channels];
  for (let channel = 0; channel < channels; channel++) {
    for (let i = 0; i < plane; i++) moved[channel * plane + i] = numbers[i * channels + channel];
  }
  return moved;
}
