import { leg, legMotors, torso } from './biped.js';
import { toMjcf } from './mjcf.js';

export default toMjcf({
  option: { integrator: 'RK4', timestep: 0.002 },
  joint: { armature: 1, damping: 1 },
  geom: { condim: 1, margin: 0.001, solimp: [0.8, 0.8, 0.01] },
  root: torso(leg('', { heel: -0.13, toe: 0.26, friction: 2 })),
  motors: legMotors('', 200),
});
