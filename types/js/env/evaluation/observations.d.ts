import type { Spec } from '../../spec.js';
export type Column = {
    name: string;
    /**
     * numbers in a row
     */
    width: number;
    /**
     * bytes, for an image that comes as such
     */
    data: Float64Array | Uint8Array;
    /**
     * where the bytes are a picture's pixels
     */
    frame?: {
        width: number;
        height: number;
    };
};
export declare class ObservationBatch {
    #private;
    /** @type {Map<string, Column>} each made when its input is first given */
    columns: Map<string, Column>;
    /** @type {Map<string, number[]>} the shapes that the environment declares, by input name */
    shapes: Map<string, number[]>;
    /**
     * @param {Spec} spec
     * @param {number} capacity rows
     */
    constructor(spec: Spec, capacity: number);
    /** Whether the policy can be told which actions are allowed. */
    get takesMask(): boolean;
    /**
     * Copies an observation, so its owner may reuse it.
     * @param {number} row
     * @param {any} observation one array, or an object of them by input name
     * @param {any} [mask] for a policy with one mask, where the observation does not name it
     */
    put(row: number, observation: any, mask?: any): void;
    /**
     * @param {number} from
     * @param {number} to
     */
    copyRow(from: number, to: number): void;
    /**
     * Rows as the policy takes them.
     * @param {number} start
     * @param {number} end
     * @returns {any}
     */
    rows(start: number, end: number): any;
    /**
     * @param {import('./extremes.js').Extremes} extremes
     * @param {number} count rows
     */
    showTo(extremes: import('./extremes.js').Extremes, count: number): void;
}
