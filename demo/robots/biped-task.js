import { jitter } from './env.js';
import { positions, velocities } from './readings.js';

/**
 * The rules that Hopper and Walker2d have in common.
 * @type {Omit<import('./env.js').Task, 'body'>}
 */
export const BIPED_TASK = {
  frameSkip: 4,
  readings: [positions(1), velocities(10)],
  scatter: jitter(0.005),
  measure: ({ data }) => data.qpos[0],
  reward: ({ speed, effort }) => speed + 1 - 0.001 * effort,
};
