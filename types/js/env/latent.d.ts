export type LatentOptions = {
    /**
     * how many of the output's first values are the mean. By default
     * all of them, or half where the output's name says that it holds a log-variance too
     */
    latentSize?: number;
    /**
     * which output holds the mean, if the encoder has several
     */
    output?: string;
};
/**
 * @typedef {object} LatentOptions
 * @property {number} [latentSize] how many of the output's first values are the mean. By default
 *   all of them, or half where the output's name says that it holds a log-variance too
 * @property {string} [output] which output holds the mean, if the encoder has several
 */
/**
 * @param {{ inputs: readonly any[], outputs: readonly any[] }} spec the encoder's
 * @param {LatentOptions} options
 * @returns {{ input: import('../spec.js').InputSpec, outputIndex: number, size: number }}
 */
export declare function findLatent(spec: {
    inputs: readonly any[];
    outputs: readonly any[];
}, { latentSize, output: wanted }: LatentOptions): {
    input: import('../spec.js').InputSpec;
    outputIndex: number;
    size: number;
};
