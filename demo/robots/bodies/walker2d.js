import { leg, legMotors, torso } from './biped.js';
import { toMjcf } from './mjcf.js';

export default toMjcf({
  option: { integrator: 'RK4', timestep: 0.002 },
  joint: { armature: 0.01, damping: 0.1 },
  geom: { conaffinity: 0, friction: [0.7, 0.1, 0.1] },
  // The benchmark's feet differ in friction, and policies trained on it rely on that.
  root: torso(
    leg('right ', { heel: 0, toe: 0.2, friction: 0.9 }),
    leg('left ', { heel: 0, toe: 0.2, friction: 1.9 }),
  ),
  motors: [...legMotors('right ', 100), ...legMotors('left ', 100)],
});
