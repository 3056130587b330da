import { BIPED_TASK } from '../robots/biped-task.js';
import body from '../robots/bodies/hopper.js';
import { RobotEnv } from '../robots/env.js';

/** @param {number} value */
const moderate = (value) => Math.abs(value) < 100;

/** Hopper-v4: hop forward on one leg without toppling. */
export default () =>
  RobotEnv.create({
    body,
    ...BIPED_TASK,
    healthy: ({ qpos, qvel }) =>
      qpos[1] > 0.7 &&
      Math.abs(qpos[2]) < 0.2 &&
      qpos.subarray(2).every(moderate) &&
      qvel.every(moderate),
  });
