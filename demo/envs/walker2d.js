import { BIPED_TASK } from '../robots/biped-task.js';
import body from '../robots/bodies/walker2d.js';
import { RobotEnv } from '../robots/env.js';

/** Walker2d-v4: run forward on two legs, in a plane. */
export default () =>
  RobotEnv.create({
    body,
    ...BIPED_TASK,
    healthy: ({ qpos }) => qpos[1] > 0.8 && qpos[1] < 2 && Math.abs(qpos[2]) < 1,
  });
