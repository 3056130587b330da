// Finds an encoder's input, and the mean among its outputs.
import { RlwasmError } from '../errors.js';

/**
 * @typedef {object} LatentOptions
 * @property {number} [latentSize] how many of the output's first values are the mean. By default
 *   all of them, or half where the output's name says that it holds a log-variance too
 * @property {string} [output] which output holds the mean, if the encoder has several
 */

/**
 * @param {{ inputs: readonly any[], outputs: readonly any[] }} spec the encoder's
 * @param {LatentOptions} options
 * @returns {{ input: import('../spec.js').InputSpec, outputIndex: number, size: number }}
 */
export function findLatent(spec, { latentSize, output: wanted }) {
  const inputs = spec.inputs.filter(({ role }) => role === 'observation' || role === 'state');
  if (inputs.length !== 1) {
    const names = inputs.map(({ name }) => name).join(', ');
    throw new RlwasmError(
      'BAD_ARGUMENT',
      `An encoder has one input and no memory, but this one takes ${names}.`,
    );
  }
  const isMean = (/** @type {string} */ name) => /(^|[^a-z])(mean|mu|loc)([^a-z]|$)/i.test(name);
  const outputs = spec.outputs.filter(({ name }) =>
    wanted === undefined ? spec.outputs.length === 1 || isMean(name) : name === wanted,
  );
  if (outputs.length !== 1) {
    const names = spec.outputs.map(({ name }) => `"${name}"`).join(', ');
    throw new RlwasmError(
      'BAD_ARGUMENT',
      `Set the option \`output\` to the encoder's output that holds the mean: one of ${names}.`,
    );
  }
  const [{ name, size: available }] = outputs;
  const size = latentSize ?? (/log_?(var|std|sigma)/i.test(name) ? available / 2 : available);
  if (!Number.isInteger(size) || size < 1 || size > available) {
    throw new RlwasmError(
      'BAD_ARGUMENT',
      `latentSize is ${size}, but must be a whole number from 1 to ${available}, the size of the encoder's output "${name}".`,
    );
  }
  return { input: inputs[0], outputIndex: spec.outputs.indexOf(outputs[0]), size };
}
