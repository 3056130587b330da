export type BoxSpace = {
    type: 'box';
    shape: number[];
    low: Float64Array;
    high: Float64Array;
};
export type DiscreteSpace = {
    type: 'discrete';
    n: number;
    start?: number;
};
export type MultiDiscreteSpace = {
    type: 'multi-discrete';
    nvec: number[];
};
export type MultiBinarySpace = {
    type: 'multi-binary';
    n: number;
};
export type DictSpace = {
    type: 'dict';
    spaces: {
        [key: string]: Space;
    };
};
export type TupleSpace = {
    type: 'tuple';
    spaces: Space[];
};
export type LeafSpace = BoxSpace | DiscreteSpace | MultiDiscreteSpace | MultiBinarySpace;
export type Space = LeafSpace | DictSpace | TupleSpace;
export type SpaceLike = Space | Record<string, any> | any[];
export type ResetResult = {
    observation: any;
    info: Record<string, any>;
};
export type StepResult = ResetResult & {
    reward: number;
    terminated: boolean;
    truncated: boolean;
};
export type Environment = {
    observationSpace?: SpaceLike;
    actionSpace?: SpaceLike;
    reset: (seed?: number, options?: any) => any;
    step: (action: any) => any;
    clone?: () => Environment;
    /**
     * which discrete actions are allowed now
     */
    actionMasks?: () => ArrayLike<number | boolean>;
    close?: () => unknown;
};
export declare const MAX_BOX_SIZE: number;
/**
 * @param {any} value
 * @returns {value is ArrayLike<any> & Iterable<any>}
 */
export declare const isList: (value: any) => value is ArrayLike<any> & Iterable<any>;
/** @param {number[]} shape */
export declare const sizeOfShape: (shape: number[]) => number;
/**
 * The numbers of a number, a typed array or nested arrays, row by row. A flat list is not copied.
 * @param {any} value
 * @returns {ArrayLike<any>}
 */
export declare function flatten(value: any): ArrayLike<any>;
/** @type {(value: any) => number[]} */
export declare const shapeOf: (value: any) => number[];
/**
 * Checks a space and gives it in full: with its `type`, and a box with one bound for each value.
 * @param {SpaceLike | undefined} written
 * @param {string} [path] what to call it in messages
 * @param {number} [depth]
 * @returns {Space}
 */
export declare function readSpace(written: SpaceLike | undefined, path?: string, depth?: number): Space;
/**
 * How many numbers a value of the space has; a discrete value is one.
 * @param {Space} space
 * @returns {number}
 */
export declare function sizeOfSpace(space: Space): number;
/**
 * @param {any} result what an environment's `reset` gave
 * @param {Space} [space] its observation space, from `readSpace`
 * @returns {ResetResult}
 */
export declare function readReset(result: any, space?: Space): ResetResult;
/**
 * Also reads the older form, in which `done` stands for `terminated` and there is no `truncated`.
 * @param {any} result what an environment's `step` gave
 * @returns {StepResult}
 */
export declare function readStep(result: any): StepResult;
/**
 * Calls `next` with a value, at once unless the value is a promise.
 * @param {any} value
 * @param {(value: any) => any} next
 */
export declare const whenReady: (value: any, next: (value: any) => any) => any;
