export type Policy = import('../index.js').Policy;
export type Crowd = ReturnType<Policy['agents']>;
export type AgentId = number | string;
/** @typedef {import('../index.js').Policy} Policy */
/** @typedef {ReturnType<Policy['agents']>} Crowd */
/** @typedef {number | string} AgentId */
/**
 * A batch is the first places of a crowd, so an agent's memory and random stream move to its place
 * in the batch, and wait as bytes while it has none. The same ids in the same order move nothing.
 */
export declare class Roster {
    #private;
    /**
     * @param {Policy} policy
     * @param {boolean} sample
     * @param {() => number} nextSeed
     */
    constructor(policy: Policy, sample: boolean, nextSeed: () => number);
    get ids(): AgentId[];
    /**
     * @param {ArrayLike<AgentId>} ids
     * @param {Parameters<Crowd['act']>[0]} observations
     * @param {Parameters<Crowd['act']>[1]} [out]
     */
    act(ids: ArrayLike<AgentId>, observations: Parameters<Crowd['act']>[0], out?: Parameters<Crowd['act']>[1]): import("../stepper.js").Action;
    /** @param {AgentId} id */
    leave(id: AgentId): boolean;
    dispose(): void;
}
