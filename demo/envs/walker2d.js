import body from '../robots/bodies/walker2d.js';
import { RobotEnv, jitter } from '../robots/env.js';
import { positions, velocities } from '../robots/readings.js';

/** Walker2d-v4: run forward on two legs, in a plane. */
export default () =>
  RobotEnv.create({
    body,
    frameSkip: 4,
    readings: [positions(1), velocities(10)],
    scatter: jitter(0.005),
    measure: ({ data }) => data.qpos[0],
    reward: ({ speed, effort }) => speed + 1 - 0.001 * effort,
    healthy: ({ qpos }) => qpos[1] > 0.8 && qpos[1] < 2 && Math.abs(qpos[2]) < 1,
  });
