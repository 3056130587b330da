/**
 * The deviation is the sample's, and the interval is Student's at 95%. A figure that too few
 * episodes leave undefined is NaN.
 * @param {{ return: number, length: number }[]} episodes
 */
export declare function summarize(episodes: {
    return: number;
    length: number;
}[]): {
    meanReturn: number;
    stdReturn: number;
    confidenceInterval: [number, number];
    minReturn: number;
    maxReturn: number;
    meanLength: number;
    steps: number;
};
