import body from '../robots/bodies/humanoid.js';
import { RobotEnv, jitter } from '../robots/env.js';
import {
  bodyVelocities,
  contactForces,
  inertias,
  motorForces,
  positions,
  velocities,
} from '../robots/readings.js';

/** Humanoid-v4, with the masses and the control cost of MuJoCo before 2.1.1: run along x. */
export default () =>
  RobotEnv.create({
    body,
    frameSkip: 5,
    clipActions: true,
    readings: [
      positions(2),
      velocities(),
      inertias(),
      bodyVelocities(),
      motorForces(),
      contactForces(),
    ],
    scatter: jitter(0.01),
    // The world's subtree is the whole robot, so this is the x of its centre of mass.
    measure: ({ data }) => data.subtree_com[0],
    reward: ({ speed, effort }) => 1.25 * speed + 5 - 0.1 * effort,
    healthy: ({ qpos }) => qpos[2] > 1 && qpos[2] < 2,
  });
