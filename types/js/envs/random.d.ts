/**
 * @param {number} [seed] random when left out
 * @returns {(low: number, high: number) => number} draws uniformly
 */
export declare function seededUniform(seed?: number): (low: number, high: number) => number;
