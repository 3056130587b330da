/** @import { Actions } from './actions.js' */
/** @import { ObservationBatch } from './observations.js' */

/**
 * An episode, one row to a step: what the policy saw, what it did, and what that earned.
 * @typedef {object} Trajectory
 * @property {Record<string, Float64Array | Uint8Array>} observations by input name
 * @property {Float32Array} continuous
 * @property {Int32Array} discrete
 * @property {Float64Array} rewards
 */

/** A typed array that grows by rows. */
class Rows {
  /** @type {any} */
  #data;
  #length = 0;

  /**
   * @param {Float64Array | Float32Array | Int32Array | Uint8Array} batch
   * @param {number} row
   * @param {number} width
   */
  add(batch, row, width) {
    this.#data ??= batch.slice(0, 0);
    if (this.#length + width > this.#data.length) {
      const larger = new this.#data.constructor(2 * (this.#length + width));
      larger.set(this.#data);
      this.#data = larger;
    }
    for (let at = row * width, end = at + width; at < end; at++) {
      this.#data[this.#length++] = batch[at];
    }
  }

  finish() {
    return this.#data.slice(0, this.#length);
  }
}

export class TrajectoryRecorder {
  /** @type {Map<string, Rows>} */
  #observations = new Map();
  #continuous = new Rows();
  #discrete = new Rows();
  /** @type {number[]} */
  rewards = [];

  /**
   * @param {ObservationBatch} batch
   * @param {Actions} actions
   * @param {{ continuous: number, discrete: number }} sizes
   * @param {number} row
   */
  add(batch, actions, sizes, row) {
    for (const { name, data, width } of batch.columns.values()) {
      const rows = this.#observations.get(name) ?? new Rows();
      this.#observations.set(name, rows);
      rows.add(data, row, width);
    }
    this.#continuous.add(actions.continuous, row, sizes.continuous);
    this.#discrete.add(actions.discrete, row, sizes.discrete);
  }

  /** @returns {Trajectory} */
  finish() {
    return {
      observations: Object.fromEntries(
        Array.from(this.#observations, ([name, rows]) => [name, rows.finish()]),
      ),
      continuous: this.#continuous.finish(),
      discrete: this.#discrete.finish(),
      rewards: Float64Array.from(this.rewards),
    };
  }
}
