import { Y, capsule, hinge, link, planarRoot, toMjcf } from './mjcf.js';

/**
 * @typedef {object} Segment Points are (x, z).
 * @property {string} name
 * @property {number[]} at Its joint, from the joint above.
 * @property {number[]} centre
 * @property {number} reach Half its length.
 * @property {number} tilt From the vertical.
 * @property {number[]} range
 * @property {number} spring
 * @property {number} gear
 */

// prettier-ignore
const BACK = [
  { name: 'back thigh', at: [-0.5, 0], centre: [0.1, -0.13], reach: 0.145, tilt: -3.8, range: [-0.52, 1.05], spring: 240, gear: 120 },
  { name: 'back shin', at: [0.16, -0.25], centre: [-0.14, -0.07], reach: 0.15, tilt: -2.03, range: [-0.785, 0.785], spring: 180, gear: 90 },
  { name: 'back foot', at: [-0.28, -0.14], centre: [0.03, -0.097], reach: 0.094, tilt: -0.27, range: [-0.4, 0.785], spring: 120, gear: 60 },
];
// prettier-ignore
const FRONT = [
  { name: 'front thigh', at: [0.5, 0], centre: [-0.07, -0.12], reach: 0.133, tilt: 0.52, range: [-1, 0.7], spring: 180, gear: 120 },
  { name: 'front shin', at: [-0.14, -0.24], centre: [0.065, -0.09], reach: 0.106, tilt: -0.6, range: [-1.2, 0.87], spring: 120, gear: 60 },
  { name: 'front foot', at: [0.13, -0.18], centre: [0.045, -0.07], reach: 0.07, tilt: -0.6, range: [-0.5, 0.5], spring: 60, gear: 30 },
];

/** @param {Pick<Segment, 'centre' | 'reach' | 'tilt'>} segment */
function bone({ centre: [x, z], reach, tilt }) {
  const [dx, dz] = [reach * Math.sin(tilt), reach * Math.cos(tilt)];
  return capsule(0.046, [x + dx, 0, z + dz], [x - dx, 0, z - dz]);
}

/** @param {Segment[]} segments From hip to foot. */
const leg = (segments) =>
  segments.reduceRight((below, segment) => {
    const { name, at, range, spring } = segment;
    const joint = hinge(name, Y, range, { stiffness: spring, damping: spring / 40 });
    return link(name, [at[0], 0, at[1]], joint, bone(segment), below);
  }, '');

const spine = bone({ centre: [0, 0], reach: 0.5, tilt: Math.PI / 2 });
const head = bone({ centre: [0.6, 0.1], reach: 0.15, tilt: 0.87 });

export default toMjcf({
  compiler: { settotalmass: 14 },
  option: { timestep: 0.01 },
  joint: { armature: 0.1, solimplimit: [0, 0.8, 0.03] },
  geom: { conaffinity: 0, friction: [0.4, 0.1, 0.1], solimp: [0, 0.8, 0.01] },
  root: link('torso', [0, 0, 0.7], planarRoot(0), spine, head, leg(BACK), leg(FRONT)),
  motors: [...BACK, ...FRONT].map(({ name, gear }) => [name, gear]),
});
