export type DemoSpec = import('./structs.js').DemoSpec;
export type Scan = import('./reader.js').Scan;
export type StepColumns = {
    /**
     * one array per sensor, in the file's order
     */
    observations: Float32Array[];
    /**
     * collected since the step before
     */
    rewards: Float32Array;
    dones: Uint8Array;
    /**
     * 1 where the episode reached its step limit
     */
    interrupted: Uint8Array;
    agentIds: Int32Array;
    /**
     * as stored: see `actionLag`
     */
    continuousActions: Float32Array;
    discreteActions: Int32Array;
    /**
     * 0 where the step stores no action and its row is zeros
     */
    hasAction: Uint8Array;
    /**
     * 1 forbids a choice; null if no step has a mask
     */
    actionMasks: Uint8Array | null;
};
export type DemoFile = {
    name: string;
    metadata: import('./structs.js').DemoMetadata;
    /**
     * its first row
     */
    start: number;
    steps: number;
    layout: 'flat' | 'pair';
    /**
     * whether it uses the action field from before hybrid actions
     */
    legacyActions: boolean;
    trailingBytes: number;
    cutOff: boolean;
    /**
     * the answer to step t's observation is stored in step t + actionLag
     */
    actionLag: 0 | 1;
    /**
     * a done step holds the next episode's first observation,
     * not this one's last
     */
    doneStartsEpisode: boolean;
};
export type Demonstration = StepColumns & {
    metadata: import('./structs.js').DemoMetadata;
    spec: DemoSpec;
    steps: number;
    files: DemoFile[];
};
export type DemoOptions = {
    /**
     * keep the whole steps of a file that is cut off
     */
    partial?: boolean;
    signal?: AbortSignal;
    /**
     * bytes decoded
     */
    onProgress?: (progress: {
        loaded: number;
        total: number;
    }) => void;
    module?: import('../wasm/instance.js').Precompiled;
};
/** @typedef {import('./structs.js').DemoSpec} DemoSpec */
/** @typedef {import('./reader.js').Scan} Scan */
/**
 * Each array has one row a step.
 * @typedef {object} StepColumns
 * @property {Float32Array[]} observations one array per sensor, in the file's order
 * @property {Float32Array} rewards collected since the step before
 * @property {Uint8Array} dones
 * @property {Uint8Array} interrupted 1 where the episode reached its step limit
 * @property {Int32Array} agentIds
 * @property {Float32Array} continuousActions as stored: see `actionLag`
 * @property {Int32Array} discreteActions
 * @property {Uint8Array} hasAction 0 where the step stores no action and its row is zeros
 * @property {Uint8Array | null} actionMasks 1 forbids a choice; null if no step has a mask
 */
/**
 * @typedef {object} DemoFile
 * @property {string} name
 * @property {import('./structs.js').DemoMetadata} metadata
 * @property {number} start its first row
 * @property {number} steps
 * @property {'flat' | 'pair'} layout
 * @property {boolean} legacyActions whether it uses the action field from before hybrid actions
 * @property {number} trailingBytes
 * @property {boolean} cutOff
 * @property {0 | 1} actionLag the answer to step t's observation is stored in step t + actionLag
 * @property {boolean} doneStartsEpisode a done step holds the next episode's first observation,
 *   not this one's last
 */
/**
 * @typedef {StepColumns & { metadata: import('./structs.js').DemoMetadata, spec: DemoSpec,
 *   steps: number, files: DemoFile[] }} Demonstration
 */
/**
 * @typedef {object} DemoOptions
 * @property {boolean} [partial] keep the whole steps of a file that is cut off
 * @property {AbortSignal} [signal]
 * @property {(progress: { loaded: number, total: number }) => void} [onProgress] bytes decoded
 * @property {import('../wasm/instance.js').Precompiled} [module]
 */
export declare const DEMO_OPTIONS: string[];
/**
 * Reads Unity ML-Agents recordings, end to end.
 * @param {import('./files.js').DemoSource} source a file, a folder (sorted by name) or a list
 * @param {DemoOptions} [options]
 * @returns {Promise<Demonstration>}
 */
export declare function loadDemonstration(source: import('./files.js').DemoSource, options?: DemoOptions): Promise<Demonstration>;
/**
 * @param {unknown} value
 * @returns {value is Demonstration}
 */
export declare const isDemonstration: (value: unknown) => value is Demonstration;
