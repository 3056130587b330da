import type { InputSpec, Spec } from '../../spec.js';
import type { Space } from '../spaces.js';
/** @import { InputSpec, Spec } from '../../spec.js' */
/** @import { Space } from '../spaces.js' */
/** @param {Spec} spec */
export declare const observationInputs: (spec: Spec) => InputSpec[];
/**
 * The entry that holds all observations end to end, if the keys are not the policy's input names.
 * @param {Spec} spec
 * @param {string[]} keys
 */
export declare function joinedKey(spec: Spec, keys: string[]): string | undefined;
/**
 * @param {Spec} spec
 * @param {Space} space
 * @returns {[string, number[]][]} the shapes in which inputs come, by name
 */
export declare function checkObservationSpace(spec: Spec, space: Space): [string, number[]][];
