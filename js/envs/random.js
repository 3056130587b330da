// The numbers of NumPy's `default_rng(seed)`, so that a seed starts the episode that it starts in
// Gymnasium: SeedSequence spreads the seed over the state of a PCG64 generator.
import { RlwasmError } from '../errors.js';

const PCG_MULTIPLIER = 0x2360ed051fc65da44385df649fccf645n;

/** @param {number} word */
const fold = (word) => (word ^ (word >>> 16)) >>> 0;

/**
 * A hash whose key changes with each call.
 * @param {number} key
 * @param {number} multiplier
 * @returns {(word: number) => number}
 */
const hasher = (key, multiplier) => (word) => {
  const keyed = word ^ key;
  key = Math.imul(key, multiplier);
  return fold(Math.imul(keyed, key));
};

/**
 * @param {number} seed
 * @returns {bigint[]} two numbers of 128 bits
 */
function spread(seed) {
  const absorb = hasher(0x43b0d7e5, 0x931e8875);
  const pool = [seed >>> 0, Math.floor(seed / 2 ** 32), 0, 0].map(absorb);
  for (let from = 0; from < 4; from++) {
    for (let to = 0; to < 4; to++) {
      if (from === to) continue;
      pool[to] = fold(Math.imul(0xca01f9dd, pool[to]) - Math.imul(0x4973f715, absorb(pool[from])));
    }
  }
  const emit = hasher(0x8b51f9dd, 0x58f38ded);
  return [0, 1].map(() => {
    const [a, b, c, d] = pool.map(emit).map(BigInt);
    return (b << 96n) | (a << 64n) | (d << 32n) | c;
  });
}

/**
 * @param {number} [seed] random when left out
 * @returns {(low: number, high: number) => number} draws uniformly
 */
export function seededUniform(seed = Math.floor(Math.random() * 2 ** 53)) {
  if (!Number.isSafeInteger(seed) || seed < 0) {
    throw new RlwasmError('BAD_ARGUMENT', `A seed is a whole number from 0 up, not ${seed}.`);
  }
  const [start, stream] = spread(seed);
  const increment = (stream << 1n) | 1n;
  /** @param {bigint} from */
  const advance = (from) => BigInt.asUintN(128, from * PCG_MULTIPLIER + increment);
  let state = advance(increment + start);
  return (low, high) => {
    state = advance(state);
    const word = BigInt.asUintN(64, (state >> 64n) ^ state);
    const turn = state >> 122n;
    const bits = BigInt.asUintN(64, (word >> turn) | (word << (64n - turn)));
    return low + (high - low) * (Number(bits >> 11n) / 2 ** 53);
  };
}
