export type Demonstration = import('./load.js').Demonstration;
/** @typedef {import('./load.js').Demonstration} Demonstration */
/** @param {Demonstration} demonstration */
export declare const emptyActions: ({ steps, spec }: Demonstration) => {
    continuous: Float32Array<ArrayBuffer>;
    discrete: Int32Array<ArrayBuffer>;
};
/**
 * @param {Demonstration} demonstration
 * @param {{ lag?: 0 | 1 }} options
 */
export declare function lagsOf({ files }: Demonstration, options: {
    lag?: 0 | 1;
}): (0 | 1)[];
/**
 * @param {Demonstration} demonstration
 * @param {(0 | 1)[]} lags one per file
 */
export declare function alignWithLags(demonstration: Demonstration, lags: (0 | 1)[]): {
    recorded: {
        continuous: Float32Array<ArrayBuffer>;
        discrete: Int32Array<ArrayBuffer>;
    };
    answered: Uint8Array<ArrayBuffer>;
    lag: 0 | 1 | null;
};
/**
 * Row t of `recorded` is the action taken on step t's observation, or zeros where `answered` is 0.
 * @param {Demonstration} demonstration
 * @param {{ lag?: 0 | 1 }} [options] `lag` overrides each file's `actionLag`
 */
export declare const alignActions: (demonstration: Demonstration, options?: {
    lag?: 0 | 1;
}) => {
    recorded: {
        continuous: Float32Array<ArrayBuffer>;
        discrete: Int32Array<ArrayBuffer>;
    };
    answered: Uint8Array<ArrayBuffer>;
    lag: 0 | 1 | null;
};
