// Recorded episodes as the arrays of an .npz file, one row to a step.
import { RlwasmError } from '../errors.js';

/** @import { Episode } from '../env/evaluation/episodes.js' */
/** @import { Trajectory } from '../env/evaluation/trajectory.js' */
/** @import { ArrayParts } from './npy-write.js' */

// A zip file without the 64-bit extension ends at 4 GiB, and this is held in memory first.
const MAX_BYTES = 2 ** 31;

/** @returns {(episode: Episode) => void} ends a run whose recording has grown too large */
export function sizeGuard() {
  let bytes = 0;
  return (episode) => {
    const { observations, ...rest } = /** @type {Trajectory} */ (episode.trajectory);
    for (const part of [observations, rest].flatMap(Object.values)) bytes += part.byteLength;
    if (bytes <= MAX_BYTES) return;
    const message = 'The recording is past 2 GiB. Go on in another file, with --first-episode.';
    throw new RlwasmError('TOO_LARGE', message);
  };
}

/**
 * Observations are float32 unless that would round one.
 * @param {(Float64Array | Uint8Array)[]} parts
 */
function narrowed(parts) {
  const fits = (/** @type {number} */ value) => Object.is(Math.fround(value), value);
  if (!parts.every((part) => part instanceof Float64Array && part.every(fits))) return parts;
  return parts.map((part) => new Float32Array(part));
}

/**
 * @param {import('../spec.js').Spec} spec
 * @param {Episode[]} episodes
 * @returns {Record<string, ArrayParts>}
 */
export function rolloutArrays(spec, episodes) {
  const trajectories = episodes.map((episode) => /** @type {Trajectory} */ (episode.trajectory));
  const steps = episodes.reduce((sum, { length }) => sum + length, 0);
  const inputs = spec.inputs.filter(({ name }) =>
    trajectories.some(({ observations }) => Object.hasOwn(observations, name)),
  );
  /** @type {Record<string, ArrayParts>} */
  const arrays = {};

  for (const { name, shape, size, image } of inputs) {
    const parts = trajectories.map(({ observations, rewards }) => {
      // Only a mask can be left out, or start late, and it then allows everything.
      const given = observations[name] ?? new Float64Array();
      const missing = rewards.length * size - given.length;
      if (missing <= 0 || given instanceof Uint8Array) return given;
      const whole = new Float64Array(rewards.length * size).fill(1);
      whole.set(given, missing);
      return whole;
    });
    const width = parts[0].length / episodes[0].length;
    const pixels = image ? [image.height, image.width, width / image.height / image.width] : [];
    arrays[inputs.length === 1 ? 'observations' : `observations/${name}`] = {
      shape: [steps, ...(width === size ? shape : pixels)],
      parts: narrowed(parts),
    };
  }

  const kinds = /** @type {const} */ (['continuous', 'discrete']).filter(
    (kind) => spec.action[kind],
  );
  for (const kind of kinds) {
    const isScalar = kind === 'discrete' && spec.action.discrete === 1;
    arrays[kinds.length === 1 ? 'actions' : `actions/${kind}`] = {
      shape: isScalar ? [steps] : [steps, spec.action[kind]],
      parts: trajectories.map((trajectory) => trajectory[kind]),
    };
  }

  /** @type {(at: (episode: Episode) => number) => ArrayParts} */
  const flagged = (at) => ({
    shape: [steps],
    type: '|b1',
    parts: episodes.map((episode) =>
      new Uint8Array(episode.length).fill(1, at(episode), at(episode) + 1),
    ),
  });
  return {
    ...arrays,
    rewards: { shape: [steps], parts: trajectories.map(({ rewards }) => rewards) },
    dones: flagged(({ length }) => length - 1),
    terminated: flagged(({ length, terminated }) => (terminated ? length - 1 : length)),
    episode_starts: flagged(() => 0),
    episodes: {
      shape: [steps],
      parts: episodes.map(({ length, episode }) => new Uint32Array(length).fill(episode)),
    },
  };
}
