/** @typedef {{ low: Float64Array, high: Float64Array }} Range */

const MAX_WARNINGS = 5;

/**
 * The least and greatest value seen at each place of each input. Checking those two rows finds
 * every input that ever left the training range, at a fraction of the cost of checking each row.
 */
export class Extremes {
  /** @type {Map<string, Range>} by input name; '' is all observations end to end */
  ranges = new Map();

  /**
   * @param {string} name
   * @param {number} width
   */
  #rangeOf(name, width) {
    let range = this.ranges.get(name);
    if (!range) {
      const filled = (/** @type {number} */ value) => new Float64Array(width).fill(value);
      this.ranges.set(name, (range = { low: filled(Infinity), high: filled(-Infinity) }));
    }
    return range;
  }

  /**
   * @param {string} name
   * @param {ArrayLike<number>} rows
   * @param {number} width
   */
  see(name, rows, width, count = rows.length / width) {
    const { low, high } = this.#rangeOf(name, width);
    for (let at = 0, end = count * width; at < end; at += width) {
      for (let i = 0; i < width; i++) {
        const value = rows[at + i];
        if (value < low[i]) low[i] = value;
        if (value > high[i]) high[i] = value;
      }
    }
  }

  /** @param {Map<string, Range>} ranges */
  merge(ranges) {
    for (const [name, seen] of ranges) {
      const { low, high } = this.#rangeOf(name, seen.low.length);
      for (let i = 0; i < low.length; i++) {
        low[i] = Math.min(low[i], seen.low[i]);
        high[i] = Math.max(high[i], seen.high[i]);
      }
    }
  }

  /**
   * One message for each of the places furthest outside the training range.
   * @param {import('../../policy.js').Policy} policy
   * @returns {string[]}
   */
  warnings(policy) {
    if (this.ranges.size === 0) return [];
    /** @param {keyof Range} side */
    const check = (side) => {
      // Inputs that were not watched, such as pixels, stand in as zeros and are not reported.
      const row = Object.fromEntries([
        ...policy.spec.inputs
          .filter(({ role }) => role === 'observation')
          .map(({ name, size }) => [name, new Float32Array(size)]),
        ...Array.from(this.ranges, ([name, range]) => [name, range[side]]),
      ]);
      if (this.ranges.has('')) return policy.check(row['']);
      return policy.check(row).filter(({ input }) => this.ranges.has(input));
    };
    const distance = (/** @type {{ standardized?: number }} */ found) =>
      Math.abs(found.standardized ?? 0);
    const worst = new Map();
    for (const found of [...check('low'), ...check('high')].sort(
      (a, b) => distance(b) - distance(a),
    )) {
      const place = `${found.index} ${found.input}`;
      if (!worst.has(place)) worst.set(place, found.message);
    }
    const messages = [...worst.values()].slice(0, MAX_WARNINGS);
    const more = worst.size - messages.length;
    return more
      ? [...messages, `${more} more inputs went far outside the training range.`]
      : messages;
  }
}
