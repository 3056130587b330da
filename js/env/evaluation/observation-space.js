// Matches an environment's observations with a policy's inputs.
import { RlwasmError } from '../../errors.js';
import { axisProblem } from '../axes.js';
import { sizeOfSpace } from '../spaces.js';
import { mismatch } from './actions.js';

/** @import { InputSpec, Spec } from '../../spec.js' */
/** @import { Space } from '../spaces.js' */

/** @param {Spec} spec */
export const observationInputs = (spec) => spec.inputs.filter(({ role }) => role === 'observation');

/**
 * @param {InputSpec} input
 * @param {Space} space
 * @returns {[string, number[]][]} the input's name and the space's shape, if it has one
 */
function checkInput(input, space) {
  const isIndex = input.kind === 'one-hot' && space.type === 'discrete';
  const size = isIndex ? space.n : sizeOfSpace(space);
  // Pixels come in several layouts, which the policy tells apart when it sees them.
  if (size !== input.size && !input.image) {
    throw mismatch(`"${input.name}" takes ${input.size} values, but the environment has ${size}`);
  }
  if (space.type !== 'box') return [];
  const problem = axisProblem(input, space.shape);
  if (problem) throw mismatch(problem);
  return [[input.name, space.shape]];
}

/**
 * The entry that holds all observations end to end, if the keys are not the policy's input names.
 * @param {Spec} spec
 * @param {string[]} keys
 */
export function joinedKey(spec, keys) {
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
 * @returns {[string, number[]][]} the shapes in which inputs come, by name
 */
export function checkObservationSpace(spec, space) {
  const inputs = observationInputs(spec);
  let whole = space;
  if (space.type === 'dict') {
    const key = joinedKey(spec, Object.keys(space.spaces));
    if (key === undefined) return inputs.flatMap((one) => checkInput(one, space.spaces[one.name]));
    whole = space.spaces[key];
  }
  if (inputs.length === 1) return checkInput(inputs[0], whole);
  const size = sizeOfSpace(whole);
  if (size === spec.observationSize) return [];
  throw mismatch(
    `the policy takes ${spec.observationSize} values, but the environment has ${size}`,
  );
}
