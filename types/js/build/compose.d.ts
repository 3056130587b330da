import type { SpaceLike } from '../env/spaces.js';
export type Steps = {
    /**
     * a loaded policy, or a source for `loadPolicy`
     */
    policy: any;
    /**
     * the environment's own, whose boxes go to [-1, 1]
     */
    observationSpace?: SpaceLike;
    /**
     * a loaded policy, or a source for `loadPolicy`
     */
    encoder?: any;
    /**
     * the key of the part to encode, with dots where nested
     */
    select?: string | number;
    /**
     * the environment's own, which actions are rescaled to
     */
    actionSpace?: SpaceLike;
};
/**
 * One bundle that does to raw observations and to actions what `normalizeEnv` and then
 * `encodeObservations` do around the policy.
 * @param {Steps & import('../env/latent.js').LatentOptions} steps
 * @returns {Promise<Uint8Array>}
 */
export declare function composePolicy(steps: Steps & import('../env/latent.js').LatentOptions): Promise<Uint8Array>;
