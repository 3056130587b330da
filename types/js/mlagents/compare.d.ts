export type Demonstration = import('./load.js').Demonstration;
export type ActionParts = import('./action-parts.js').ActionParts;
export type Policy = import('../index.js').Policy;
export type Scores = {
    /**
     * null where the files differ in it
     */
    lag: 0 | 1 | null;
    /**
     * how many steps have a recorded answer
     */
    compared: number;
    discrete: import('./scores.js').BranchScore[];
    continuous: import('./scores.js').ContinuousScore[];
};
export type Replay = {
    steps: number;
    /**
     * the policy's answer to each step's observation
     */
    actions: ActionParts;
    /**
     * the recorded answer to it, with the lag taken out
     */
    recorded: ActionParts;
    /**
     * 0 where none was recorded and `recorded` holds zeros
     */
    answered: Uint8Array;
    /**
     * the scores had the other lag been right
     */
    otherLag: Scores | null;
    warnings: string[];
};
export type Comparison = Scores & Replay;
/**
 * How closely a policy's deterministic actions follow a recording. Throws MISMATCH if the two do
 * not describe the same task.
 * @param {Policy} policy
 * @param {Demonstration} demonstration
 * @param {{ lag?: 0 | 1 }} [options] `lag` overrides each file's `actionLag`
 * @returns {Comparison}
 */
export declare function compareDemonstration(policy: Policy, demonstration: Demonstration, options?: {
    lag?: 0 | 1;
}): Comparison;
