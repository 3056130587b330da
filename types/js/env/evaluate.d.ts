import { summarize } from './evaluation/statistics.js';
import type { Policy } from '../policy.js';
import type { Episode, Failure } from './evaluation/episodes.js';
import type { EnvironmentSource } from './evaluation/source.js';
export type EvaluateOptions = {
    /**
     * how many to play; 10 by default
     */
    episodes?: number;
    /**
     * the number of the first, to split a run into parts
     */
    firstEpisode?: number;
    /**
     * episode `i` gets the seed `seed + i`
     */
    seed?: number;
    /**
     * draw actions, rather than take the likeliest
     */
    sample?: boolean;
    /**
     * environments stepped together, in each thread; 8 by default
     */
    envs?: number;
    /**
     * worker threads, in Node.js; 0, the default, plays in this thread
     */
    workers?: number;
    /**
     * truncate longer episodes
     */
    maxSteps?: number;
    /**
     * keep each episode's `trajectory`
     */
    record?: boolean;
    /**
     * handed to the environment's factory or class
     */
    envOptions?: unknown;
    signal?: AbortSignal;
    /**
     * called as each ends
     */
    onEpisode?: (episode: Episode) => void;
};
export type Evaluation = ReturnType<typeof summarize> & {
    episodes: Episode[];
    failures: Failure[];
    warnings: string[];
};
/** @param {Failure} failure */
export declare const describeFailure: ({ episode, seed, step, message }: Failure) => string;
/**
 * Plays episodes, several environments to each call of the policy. The result depends on neither
 * `envs` nor `workers`.
 *
 * An episode that fails does not stop the others, but a mean without it would flatter the policy.
 * So after a failure, and after an abort, this rejects with an error whose `result` holds the
 * evaluation of the episodes that did finish.
 * @param {Policy} policy
 * @param {EnvironmentSource} source
 * @param {EvaluateOptions} [options]
 * @returns {Promise<Evaluation>}
 */
export declare function evaluate(policy: Policy, source: EnvironmentSource, options?: EvaluateOptions): Promise<Evaluation>;
