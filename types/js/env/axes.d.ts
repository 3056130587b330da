import type { InputSpec } from '../spec.js';
/**
 * @param {InputSpec} input
 * @param {readonly number[]} shape
 * @returns {string | undefined} the problem, if the axes are in an order that `orderAxes` cannot mend
 */
export declare function axisProblem(input: InputSpec, shape: readonly number[]): string | undefined;
/**
 * One value of the given shape, in the order that a policy reads it: numbers as its input has
 * them, but pixels always with their channels last.
 * @param {InputSpec} input
 * @param {readonly number[] | undefined} shape
 * @param {any} value
 */
export declare function orderAxes(input: InputSpec, shape: readonly number[] | undefined, value: any): any;
/**
 * `orderAxes` for each row, in place.
 * @param {InputSpec} input
 * @param {readonly number[]} shape of a row
 * @param {any} rows a typed array
 */
export declare function orderRows(input: InputSpec, shape: readonly number[], rows: any): void;
