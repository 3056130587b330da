import body from '../robots/bodies/hopper.js';
import { RobotEnv, jitter } from '../robots/env.js';
import { positions, velocities } from '../robots/readings.js';

/** @param {number} value */
const moderate = (value) => Math.abs(value) < 100;

/** Hopper-v4: hop forward on one leg without toppling. */
export default () =>
  RobotEnv.create({
    body,
    frameSkip: 4,
    readings: [positions(1), velocities(10)],
    scatter: jitter(0.005),
    measure: ({ data }) => data.qpos[0],
    reward: ({ speed, effort }) => speed + 1 - 0.001 * effort,
    healthy: ({ qpos, qvel }) =>
      qpos[1] > 0.7 &&
      Math.abs(qpos[2]) < 0.2 &&
      qpos.subarray(2).every(moderate) &&
      qvel.every(moderate),
  });
