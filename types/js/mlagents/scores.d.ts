export type BranchScore = {
    /**
     * the share of steps with the same choice
     */
    agreement: number;
    /**
     * that of always making the most recorded choice
     */
    baselineAgreement: number;
    baselineChoice: number;
};
export type ContinuousScore = {
    meanAbsoluteError: number;
    rmsError: number;
    /**
     * Pearson's; null where either side never varies
     */
    correlation: number | null;
    /**
     * that of always taking the recorded mean
     */
    baselineRmsError: number;
    baselineAction: number;
};
/**
 * @typedef {object} BranchScore
 * @property {number} agreement the share of steps with the same choice
 * @property {number} baselineAgreement that of always making the most recorded choice
 * @property {number} baselineChoice
 */
/**
 * @typedef {object} ContinuousScore
 * @property {number} meanAbsoluteError
 * @property {number} rmsError
 * @property {number | null} correlation Pearson's; null where either side never varies
 * @property {number} baselineRmsError that of always taking the recorded mean
 * @property {number} baselineAction
 */
/**
 * @param {Float64Array} chosen
 * @param {Float64Array} recorded
 * @returns {BranchScore}
 */
export declare function scoreBranch(chosen: Float64Array, recorded: Float64Array): BranchScore;
/**
 * @param {Float64Array} chosen
 * @param {Float64Array} recorded
 * @returns {ContinuousScore}
 */
export declare function scoreContinuous(chosen: Float64Array, recorded: Float64Array): ContinuousScore;
