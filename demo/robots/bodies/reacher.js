import { ORIGIN, X, Y, Z, ball, capsule, hinge, link, slider, toMjcf } from './mjcf.js';

const HEIGHT = 0.01;
const JOINT = [0.1, 0, 0];
const TRAVEL = { range: [-0.27, 0.27] };

const bone = capsule(0.01, ORIGIN, JOINT);
const fingertip = link('fingertip', [0.11, 0, 0], ball(0.01));
const forearm = link('forearm', JOINT, hinge('elbow', Z, [-3, 3]), bone, fingertip);
const arm = link('upper arm', [0, 0, HEIGHT], hinge('shoulder', Z), bone, forearm);
const rails = slider('target x', X, TRAVEL) + slider('target y', Y, TRAVEL);

export default toMjcf({
  option: { integrator: 'RK4', timestep: 0.01 },
  joint: { armature: 1, damping: 1 },
  geom: { contype: 0 },
  root: arm + link('target', [0, 0, HEIGHT], rails, ball(0.009)),
  motors: [
    ['shoulder', 200],
    ['elbow', 200],
  ],
});
