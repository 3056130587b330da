import type { InputSpec, Spec } from '../../spec.js';
import type { Space } from '../spaces.js';
/** @import { InputSpec, Spec } from '../../spec.js' */
/** @import { Space } from '../spaces.js' */
/** @param {Spec} spec */
export declare const observationInputs: (spec: Spec) => InputSpec[];
/**
 * Finds a shape of the right size whose axes are in another order, which nothing else would show.
 * @param {InputSpec} input
 * @param {readonly number[]} shape
 * @returns {string | undefined} the problem
 */
export declare function axisProblem(input: InputSpec, shape: readonly number[]): string | undefined;
/**
 * The entry that holds all observations end to end, if the keys are not the policy's input names.
 * @param {Spec} spec
 * @param {string[]} keys
 */
export declare function joinedKey(spec: Spec, keys: string[]): string | undefined;
/**
 * @param {Spec} spec
 * @param {Space} space
 * @returns {string[]} the images that come with channels last, to a policy that has them first
 */
export declare function checkObservationSpace(spec: Spec, space: Space): string[];
