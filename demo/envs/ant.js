import body from '../robots/bodies/ant.js';
import { RobotEnv, jitter } from '../robots/env.js';
import { contactForces, positions, velocities } from '../robots/readings.js';

const TORSO_X = 3;
const FIRST_CONTACT_FORCE = 27;

/** @param {Float64Array} observation */
const impact = (observation) =>
  observation.subarray(FIRST_CONTACT_FORCE).reduce((sum, force) => sum + force ** 2, 0);

/** Ant-v4 with contact forces: run along x on four legs. */
export default () =>
  RobotEnv.create({
    body,
    frameSkip: 5,
    readings: [positions(2), velocities(), contactForces(1)],
    scatter: jitter(0.1, 0.1),
    measure: ({ data }) => data.xpos[TORSO_X],
    reward: ({ speed, effort, observation }) =>
      speed + 1 - 0.5 * effort - 0.0005 * impact(observation),
    healthy: ({ qpos, qvel }) =>
      qpos[2] >= 0.2 && qpos[2] <= 1 && qpos.every(Number.isFinite) && qvel.every(Number.isFinite),
  });
