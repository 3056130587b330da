export type Demonstration = import('./load.js').Demonstration;
export type BrainParameters = import('./brains.js').BrainParameters;
export type Run = {
    step: number;
    row: number;
    count: number;
};
export type DemoBuffer = {
    length: number;
    sequenceLength: number;
    /**
     * one array per sensor
     */
    observations: Float32Array[];
    /**
     * the rank 1 observations joined; made on first use
     */
    vectorObservations: Float32Array;
    /**
     * those of `observations` that have rank 3
     */
    visualObservations: Float32Array[];
    continuousActions: Float32Array;
    discreteActions: Int32Array;
    /**
     * continuous, then discrete
     */
    actions: Float32Array;
    /**
     * as `actions`; empty unless the file has legacy actions
     */
    previousActions: Float32Array;
    rewards: Float32Array;
    dones: Uint8Array;
    /**
     * 0 for padding
     */
    valid: Uint8Array;
};
export type BufferOptions = {
    /**
     * each episode is padded to a multiple of it; default 1
     */
    sequenceLength?: number;
    /**
     * where the zeros go; default 'back'
     */
    padding?: 'back' | 'front';
    expected?: BrainParameters | import('./brains.js').Behavior;
};
/**
 * Builds the training buffer that ML-Agents' `demo_to_buffer` does.
 * @param {import('./files.js').DemoSource | Demonstration} source
 * @param {BufferOptions & import('./load.js').DemoOptions} [options]
 * @returns {Promise<{ brainParameters: BrainParameters, buffer: DemoBuffer }>}
 */
export declare function demoToBuffer(source: import('./files.js').DemoSource | Demonstration, options?: BufferOptions & import('./load.js').DemoOptions): Promise<{
    brainParameters: BrainParameters;
    buffer: DemoBuffer;
}>;
