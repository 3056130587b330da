import { Feeder } from './feeder.js';
export type HybridAction = {
    continuous: Float32Array;
    discrete: Int32Array;
};
export type Action = Float32Array | Int32Array | HybridAction;
export type OutArray = import('./numbers.js').NumberArray | number[];
export type ActionOut = OutArray | {
    continuous: OutArray;
    discrete: OutArray;
};
export type Core = {
    runtime: import('./wasm/instance.js').Instance;
    /**
     * 0 once disposed of
     */
    pointer: number;
    spec: import('./spec.js').Spec;
    steppers: Set<Stepper>;
};
/** @typedef {{ continuous: Float32Array, discrete: Int32Array }} HybridAction */
/** @typedef {Float32Array | Int32Array | HybridAction} Action */
/** @typedef {import('./numbers.js').NumberArray | number[]} OutArray */
/** @typedef {OutArray | { continuous: OutArray, discrete: OutArray }} ActionOut */
/**
 * A loaded policy, without the object whose collection frees it.
 * @typedef {object} Core
 * @property {import('./wasm/instance.js').Instance} runtime
 * @property {number} pointer 0 once disposed of
 * @property {import('./spec.js').Spec} spec
 * @property {Set<Stepper>} steppers
 */
/** C's `rlw_mode`. */
export declare const Mode: {
    deterministic: number;
    sample: number;
    raw: number;
};
/** @param {{ pointer: number }} handle */
export declare function checkAlive({ pointer }: {
    pointer: number;
}): void;
export declare class Stepper {
    #private;
    core: Core;
    count: number;
    isRaw: boolean;
    pointer: number;
    stepExport: (...args: number[]) => number;
    continuousSize: number;
    discreteSize: number;
    feeder: Feeder;
    stateNames: string[];
    /** The input that a flat observation can be copied straight to. Empty when it is not that simple. */
    direct: Float32Array<ArrayBufferLike> | Float64Array<ArrayBufferLike>;
    /**
     * @param {Core} core
     * @param {number} count
     * @param {number} mode
     */
    constructor(core: Core, count: number, mode: number);
    /**
     * @param {unknown} observation
     * @param {number} rows
     */
    feed(observation: unknown, rows: number): void;
    /**
     * Whether `observation` is floats for every agent, in which case it has been copied in.
     * @param {unknown} observation
     */
    feedsDirectly(observation: unknown): boolean;
    /**
     * @param {unknown} observation
     * @param {number} rows
     * @param {ActionOut} [out]
     */
    act(observation: unknown, rows: number, out?: ActionOut): Action;
    /**
     * @param {number} rows
     * @param {ActionOut} [out]
     * @returns {Action}
     */
    step(rows: number, out?: ActionOut): Action;
    /**
     * @param {unknown} inputs
     * @param {number} rows
     */
    run(inputs: unknown, rows: number): {
        [k: string]: Float32Array<ArrayBuffer> | Int32Array<ArrayBuffer>;
    };
    /**
     * Calls an export whose first two arguments are the agents and one agent's number.
     * @param {string} name
     * @param {number} agent
     * @param {...number} args
     */
    call(name: string, agent: number, ...args: number[]): void;
    /**
     * @param {number} first
     * @param {number} count
     */
    saveState(first: number, count: number): Uint8Array<ArrayBuffer>;
    /**
     * @param {Uint8Array} state
     * @param {number} first
     * @param {number} count
     */
    restoreState(state: Uint8Array, first: number, count: number): void;
    dispose(): void;
}
