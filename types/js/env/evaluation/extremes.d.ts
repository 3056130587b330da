/** @typedef {{ low: Float64Array, high: Float64Array }} Range */
export type Range = {
    low: Float64Array;
    high: Float64Array;
};
/**
 * The least and greatest value seen at each place of each input. Checking those two rows finds
 * every input that ever left the training range, at a fraction of the cost of checking each row.
 */
export declare class Extremes {
    #private;
    /** @type {Map<string, Range>} by input name; '' is all observations end to end */
    ranges: Map<string, Range>;
    /**
     * @param {string} name
     * @param {ArrayLike<number>} rows
     * @param {number} width
     */
    see(name: string, rows: ArrayLike<number>, width: number, count?: number): void;
    /** @param {Map<string, Range>} ranges */
    merge(ranges: Map<string, Range>): void;
    /**
     * One message for each of the places furthest outside the training range.
     * @param {import('../../policy.js').Policy} policy
     * @returns {string[]}
     */
    warnings(policy: import('../../policy.js').Policy): string[];
}
