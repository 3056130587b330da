import body from '../robots/bodies/halfcheetah.js';
import { RobotEnv, jitter } from '../robots/env.js';
import { positions, velocities } from '../robots/readings.js';

/** HalfCheetah-v4: gallop forward. Only the step limit ends an episode. */
export default () =>
  RobotEnv.create({
    body,
    frameSkip: 5,
    readings: [positions(1), velocities()],
    scatter: jitter(0.1, 0.1),
    measure: ({ data }) => data.qpos[0],
    reward: ({ speed, effort }) => speed - 0.1 * effort,
  });
