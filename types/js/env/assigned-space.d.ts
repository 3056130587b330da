import type { Space } from './spaces.js';
/** @import { Space } from './spaces.js' */
/**
 * Plain objects and arrays around the leaves, as in an observation.
 * @type {(space: Space) => any}
 */
export declare const treeOf: (space: Space) => any;
/**
 * @template Result
 * @param {() => Result} call
 * @returns {{ value?: Result, error?: unknown }}
 */
export declare function attempt<Result>(call: () => Result): {
    value?: Result;
    error?: unknown;
};
/**
 * An `assign` that only rearranges parts works on spaces too, and so keeps their bounds. One that
 * computes with the values does not, so it is also tried on zeros.
 * @param {(observation: any, latent: any) => any} assign
 * @param {Space} space
 * @param {number} latentSize
 */
export declare function assignedSpace(assign: (observation: any, latent: any) => any, space: Space, latentSize: number): Space;
