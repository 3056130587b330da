import { readPixels } from './pixels.js';
export type InputValue = import('./numbers.js').Numbers | import('./pixels.js').Picture | import('./pixels.js').Picture[];
export type Observation = InputValue | Record<string, InputValue | undefined>;
export type Port = {
    input: import('./spec.js').InputSpec;
    index: number;
    view: Float32Array | Float64Array;
    isRequired: boolean;
    isScalarFeature: boolean;
    /**
     * the number of the call that last gave it
     */
    fed: number;
    /**
     * whether it holds pixels, or an optional input's own values
     */
    isChanged: boolean;
};
export declare class Feeder {
    #private;
    spec: import("./spec.js").Spec;
    usePixels: (port: Port, pixels?: ReturnType<typeof readPixels>) => void;
    /** @type {Port[]} */
    ports: Port[];
    observations: Port[];
    /**
     * The owner sets each port's `view`.
     * @param {import('./spec.js').Spec} spec
     * @param {boolean} needsState whether recurrent state is the caller's to give
     * @param {(port: Port, pixels?: ReturnType<typeof readPixels>) => void} usePixels
     */
    constructor(spec: import('./spec.js').Spec, needsState: boolean, usePixels: (port: Port, pixels?: ReturnType<typeof readPixels>) => void);
    /** Whether every input but the observations is as it is when left out. */
    get isPlain(): boolean;
    /**
     * Whether the last call gave this input.
     * @param {Port} port
     */
    wasFed(port: Port): boolean;
    /**
     * How many agents an observation is for. What fits no number counts as one, and `feed` explains.
     * @param {unknown} observation
     */
    countRows(observation: unknown): number;
    /**
     * @param {unknown} observation
     * @param {number} rows
     */
    feed(observation: unknown, rows: number): void;
}
