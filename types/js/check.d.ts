export type Finding = {
    input: string;
    /**
     * within the input
     */
    index: number;
    row: number;
    value: number;
    /**
     * in standard deviations from the training mean
     */
    standardized?: number;
    message: string;
};
export declare class Checker {
    #private;
    /** @param {import('./spec.js').Spec} spec */
    constructor(spec: import('./spec.js').Spec);
    /** @param {unknown} observation */
    check(observation: unknown): Finding[];
}
