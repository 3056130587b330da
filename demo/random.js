/**
 * A repeatable stream of random numbers: a counter through a 32-bit integer hash.
 * @param {number} seed
 */
export function createRandom(seed) {
  let state = seed >>> 0;

  function uniform(low = 0, high = 1) {
    state = (state + 0x9e3779b9) >>> 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return low + ((high - low) * ((bits ^ (bits >>> 16)) >>> 0)) / 2 ** 32;
  }

  const normal = () => Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform());
  return { uniform, normal };
}

/** @typedef {ReturnType<typeof createRandom>} Random */
