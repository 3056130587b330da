import { ORIGIN, Z, ball, capsule, degrees, freeRoot, hinge, link, toMjcf } from './mjcf.js';

/** The signs of each leg's direction, named for an ant that walks along x. */
const CORNERS = {
  'front left': [1, 1],
  'back left': [-1, 1],
  'back right': [-1, -1],
  'front right': [1, -1],
};
const MOTOR_ORDER = ['front right', 'front left', 'back left', 'back right'];

/** @param {[string, number[]]} corner */
function leg([name, [x, y]]) {
  const span = [0.2 * x, 0.2 * y, 0];
  const shin = link(
    `${name} shin`,
    span,
    hinge(`${name} ankle`, [-x * y, 1, 0], x > 0 ? degrees(30, 70) : degrees(-70, -30)),
    capsule(0.08, ORIGIN, [0.4 * x, 0.4 * y, 0]),
  );
  const hip = hinge(`${name} hip`, Z, degrees(-30, 30));
  const thigh = link(`${name} thigh`, span, hip, capsule(0.08, ORIGIN, span), shin);
  // Welded to the torso, but a body of its own: the observation has its contact forces.
  return link(`${name} stub`, ORIGIN, capsule(0.08, ORIGIN, span), thigh);
}

export default toMjcf({
  option: { integrator: 'RK4', timestep: 0.01 },
  joint: { armature: 1, damping: 1 },
  geom: { conaffinity: 0, density: 5, friction: [1, 0.5, 0.5], margin: 0.01 },
  root: link('torso', [0, 0, 0.75], freeRoot(), ball(0.25), ...Object.entries(CORNERS).map(leg)),
  motors: MOTOR_ORDER.flatMap((name) => [
    [`${name} hip`, 150],
    [`${name} ankle`, 150],
  ]),
});
