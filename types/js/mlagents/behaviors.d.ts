import { Roster } from './roster.js';
export type Policy = import('../index.js').Policy;
export type Behavior = import('./brains.js').Behavior;
export type AgentId = import('./roster.js').AgentId;
export type BehaviorOptions = {
    /**
     * the simulator's behaviours,
     * to check that each has a policy that fits
     */
    specs?: Record<string, Behavior> | Map<string, Behavior>;
    sample?: boolean;
    /**
     * an agent's stream depends on it and on how many joined before
     */
    seed?: number;
};
export declare class BehaviorAgents {
    #private;
    /**
     * @param {Record<string, Policy> | Map<string, Policy>} policies
     * @param {BehaviorOptions} options
     */
    constructor(policies: Record<string, Policy> | Map<string, Policy>, options: BehaviorOptions);
    /**
     * Decides for the agents of one behaviour that ask now. An id that is new joins, with a fresh
     * memory; one that is left out keeps its own.
     * @param {string} behavior
     * @param {ArrayLike<AgentId>} ids
     * @param {Parameters<Roster['act']>[1]} observations one row for each id, in their order
     * @param {Parameters<Roster['act']>[2]} [out]
     */
    act(behavior: string, ids: ArrayLike<AgentId>, observations: Parameters<Roster['act']>[1], out?: Parameters<Roster['act']>[2]): import("../stepper.js").Action;
    /**
     * Forgets an agent, as at the end of its episode. Its id may join again.
     * @param {string} behavior
     * @param {AgentId} id
     * @returns {boolean} whether it had joined
     */
    leave(behavior: string, id: AgentId): boolean;
    /**
     * The agents that have joined and not left.
     * @param {string} behavior
     */
    ids(behavior: string): import("./roster.js").AgentId[];
    /** Frees the agents. The policies stay the caller's. */
    dispose(): void;
}
/**
 * Steps each behaviour's agents by its own policy, as agents join and leave.
 * @param {Record<string, Policy> | Map<string, Policy>} policies by behaviour name; one for
 *   "Striker" also serves "Striker?team=1"
 * @param {BehaviorOptions} [options]
 */
export declare const behaviorAgents: (policies: Record<string, Policy> | Map<string, Policy>, options?: BehaviorOptions) => BehaviorAgents;
