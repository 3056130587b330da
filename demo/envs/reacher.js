import body from '../robots/bodies/reacher.js';
import { RobotEnv } from '../robots/env.js';

const FINGERTIP = 3;
const TARGET = 4;
const TARGET_RADIUS = 0.2;

/** @param {RobotEnv} env */
const miss = ({ data: { xpos } }) =>
  [0, 1, 2].map((axis) => xpos[3 * FINGERTIP + axis] - xpos[3 * TARGET + axis]);

/** Reacher-v4: bring a two-jointed arm's fingertip to a target. */
export default () =>
  RobotEnv.create({
    body,
    frameSkip: 2,
    stepLimit: 50,
    readings: [
      {
        values: ({ data: { qpos } }) =>
          [Math.cos, Math.sin].flatMap((wave) => [wave(qpos[0]), wave(qpos[1])]),
        names: () => ['shoulder cos', 'elbow cos', 'shoulder sin', 'elbow sin'],
      },
      {
        values: ({ data: { qpos, qvel } }) => [qpos[2], qpos[3], qvel[0], qvel[1]],
        names: () => ['target x', 'target y', 'shoulder speed', 'elbow speed'],
      },
      { values: miss, names: () => ['miss x', 'miss y', 'miss z'] },
    ],
    scatter({ qpos, qvel }, uniform) {
      const draw = (/** @type {number} */ count, /** @type {number} */ reach) =>
        Array.from({ length: count }, () => uniform(-reach, reach));
      qpos.set(draw(4, 0.1));
      do qpos.set(draw(2, TARGET_RADIUS), 2);
      while (Math.hypot(qpos[2], qpos[3]) >= TARGET_RADIUS);
      qvel.set(draw(4, 0.005));
      qvel.fill(0, 2);
    },
    measure: (env) => Math.hypot(...miss(env)),
    reward: ({ before, effort }) => -before - effort,
  });
