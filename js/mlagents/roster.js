// The agents of one behaviour, by id, stepped in one batch whichever of them ask for a decision.
import { RlwasmError } from '../errors.js';

/** @typedef {import('../index.js').Policy} Policy */
/** @typedef {ReturnType<Policy['agents']>} Crowd */
/** @typedef {number | string} AgentId */

/**
 * A batch is the first places of a crowd, so an agent's memory and random stream move to its place
 * in the batch, and wait as bytes while it has none. The same ids in the same order move nothing.
 */
export class Roster {
  #policy;
  #sample;
  #nextSeed;
  /** @type {Crowd | undefined} */
  #crowd;
  /** @type {(AgentId | undefined)[]} */
  #seated = [];
  /** @type {Map<AgentId, number | Uint8Array>} each agent's place, or its saved state */
  #whereabouts = new Map();

  /**
   * @param {Policy} policy
   * @param {boolean} sample
   * @param {() => number} nextSeed
   */
  constructor(policy, sample, nextSeed) {
    this.#policy = policy;
    this.#sample = sample;
    this.#nextSeed = nextSeed;
  }

  get ids() {
    return [...this.#whereabouts.keys()];
  }

  /**
   * @param {ArrayLike<AgentId>} ids
   * @param {Parameters<Crowd['act']>[0]} observations
   * @param {Parameters<Crowd['act']>[1]} [out]
   */
  act(ids, observations, out) {
    const count = ids.length;
    if (count === 0) return this.#noActions();
    let moved = 0;
    while (moved < count && this.#seated[moved] === ids[moved] && ids[moved] !== undefined) moved++;
    if (moved < count) this.#seat(Array.from(ids));
    return /** @type {Crowd} */ (this.#crowd).actFirst(count, observations, out);
  }

  /** @param {AgentId} id */
  leave(id) {
    const place = this.#whereabouts.get(id);
    if (typeof place === 'number') this.#seated[place] = undefined;
    return this.#whereabouts.delete(id);
  }

  dispose() {
    this.#crowd?.dispose();
  }

  #noActions() {
    const parts = { continuous: new Float32Array(), discrete: new Int32Array() };
    const { continuous, discrete } = this.#policy.spec.action;
    if (continuous > 0 && discrete > 0) return parts;
    return discrete > 0 ? parts.discrete : parts.continuous;
  }

  /** @param {AgentId[]} ids */
  #seat(ids) {
    if (ids.some((id) => typeof id !== 'string' && !Number.isFinite(id))) {
      throw new RlwasmError('BAD_ARGUMENT', 'Agent ids must be numbers or strings.');
    }
    if (new Set(ids).size < ids.length) {
      throw new RlwasmError('BAD_ARGUMENT', 'An agent id occurs twice. Give each agent one row.');
    }
    const crowd = this.#crowdFor(ids.length);
    ids.forEach((id, place) => {
      if (this.#seated[place] === id) return;
      this.#unseat(place);
      const before = this.#whereabouts.get(id);
      if (typeof before === 'number') this.#unseat(before);
      const state = this.#whereabouts.get(id);
      if (state instanceof Uint8Array) crowd.restoreState(state, place);
      else {
        crowd.reset(place);
        crowd.seed(this.#nextSeed(), place);
      }
      this.#seated[place] = id;
      this.#whereabouts.set(id, place);
    });
  }

  /** @param {number} place */
  #unseat(place) {
    const id = this.#seated[place];
    if (id === undefined || !this.#crowd) return;
    this.#whereabouts.set(id, this.#crowd.saveState(place));
    this.#seated[place] = undefined;
  }

  /** @param {number} count */
  #crowdFor(count) {
    if (this.#crowd && count <= this.#seated.length) return this.#crowd;
    const capacity = 2 ** Math.ceil(Math.log2(count));
    const larger = this.#policy.agents(capacity, { sample: this.#sample });
    for (const place of this.#seated.keys()) this.#unseat(place);
    this.#crowd?.dispose();
    this.#seated = new Array(capacity).fill(undefined);
    return (this.#crowd = larger);
  }
}
