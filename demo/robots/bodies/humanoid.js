import { ORIGIN, X, Y, Z, ball, capsule, degrees, freeRoot, hinge, link, toMjcf } from './mjcf.js';

const RIGHT = -1;
const LEFT = 1;
const LEAN = [1, 0, -0.002, 0];

/**
 * A capsule with the mass that MuJoCo gave it before 2.1.1. Masses are part of the observation,
 * and policies trained back then fall at once with today's.
 * @param {number} radius @param {number[]} from @param {number[]} to
 */
function limb(radius, from, to) {
  const length = Math.hypot(...to.map((end, axis) => end - from[axis]));
  const density = (1000 * (length + radius)) / (length + (4 * radius) / 3);
  return capsule(radius, from, to, { density });
}

/** @param {number} radius @param {number} reach Along y. @param {number} x @param {number} z */
const crossbar = (radius, reach, x, z) => limb(radius, [x, -reach, z], [x, reach, z]);

/** @param {number} stiffness @param {number} armature @param {number} [z] */
const sprung = (stiffness, armature, z = 0) => ({
  stiffness,
  armature,
  damping: 5,
  pos: [0, 0, z],
});

/** @param {string} name @param {number} side */
function leg(name, side) {
  // The benchmark's legs are not quite mirror images.
  const [hipArmature, kneeStiffness] = side === LEFT ? [0.01, 1] : [0.008, 0];
  const knee = { pos: [0, 0, 0.02], armature: 0.006, stiffness: kneeStiffness };
  const shin = link(
    `${name} shin`,
    [0, -0.01 * side, -0.403],
    hinge(`${name} knee`, [0, -1, 0], degrees(-160, -2), knee),
    limb(0.049, ORIGIN, [0, 0, -0.3]),
    link(`${name} foot`, [0, 0, -0.35], ball(0.075)),
  );
  return link(
    `${name} thigh`,
    [0, 0.1 * side, -0.04],
    hinge(`${name} hip x`, [-side, 0, 0], degrees(-25, 5), sprung(10, 0.01)),
    hinge(`${name} hip z`, [0, 0, -side], degrees(-60, 35), sprung(10, 0.01)),
    hinge(`${name} hip y`, Y, degrees(-110, 20), sprung(20, hipArmature)),
    limb(0.06, ORIGIN, [0, -0.01 * side, -0.34]),
    shin,
  );
}

/** @param {string} name @param {number} side */
function arm(name, side) {
  const outward = (/** @type {number} */ step) => [step, step * side, -step];
  const inward = (/** @type {number} */ step) => [step, -step * side, step];
  const swing = side === LEFT ? degrees(-60, 85) : degrees(-85, 60);
  const forearm = link(
    `${name} forearm`,
    outward(0.18),
    hinge(`${name} elbow`, [0, -1, -side], degrees(-90, 50), { armature: 0.0028 }),
    limb(0.031, inward(0.01), inward(0.17)),
    ball(0.04, inward(0.18)),
  );
  return link(
    `${name} upper arm`,
    [0, 0.17 * side, 0.06],
    hinge(`${name} shoulder 1`, [2, -side, 1], swing, { armature: 0.0068, stiffness: 1 }),
    hinge(`${name} shoulder 2`, [0, side, 1], swing, { armature: 0.0051, stiffness: 1 }),
    limb(0.04, ORIGIN, outward(0.16)),
    forearm,
  );
}

const pelvis = link(
  'pelvis',
  { pos: [0, 0, -0.165], quat: LEAN },
  hinge('abdomen x', X, degrees(-35, 35), sprung(10, 0.02, 0.1)),
  crossbar(0.09, 0.07, -0.02, 0),
  leg('right', RIGHT),
  leg('left', LEFT),
);

const waist = link(
  'waist',
  { pos: [-0.01, 0, -0.26], quat: LEAN },
  hinge('abdomen z', Z, degrees(-45, 45), sprung(20, 0.02, 0.065)),
  hinge('abdomen y', Y, degrees(-75, 30), sprung(10, 0.02, 0.065)),
  crossbar(0.06, 0.06, 0, 0),
  pelvis,
);

/** @param {string[]} parts @param {Record<string, number>} gears @returns {[string, number][]} */
const motors = (parts, gears) =>
  parts.flatMap((part) =>
    Object.keys(gears).map(
      (joint) => /** @type {[string, number]} */ ([`${part} ${joint}`, gears[joint]]),
    ),
  );

export default toMjcf({
  option: { integrator: 'RK4', timestep: 0.003, solver: 'PGS', iterations: 50 },
  joint: { damping: 1 },
  geom: { condim: 1, margin: 0.001 },
  floor: { friction: [1, 0.1, 0.1] },
  root: link(
    'torso',
    [0, 0, 1.4],
    freeRoot(),
    crossbar(0.07, 0.07, 0, 0),
    ball(0.09, [0, 0, 0.19]),
    crossbar(0.06, 0.06, -0.01, -0.12),
    waist,
    arm('right', RIGHT),
    arm('left', LEFT),
  ),
  controlLimit: 0.4,
  motors: [
    ...motors(['abdomen'], { y: 100, z: 100, x: 100 }),
    ...motors(['right', 'left'], { 'hip x': 100, 'hip z': 100, 'hip y': 300, knee: 200 }),
    ...motors(['right', 'left'], { 'shoulder 1': 25, 'shoulder 2': 25, elbow: 25 }),
  ],
});
