// Turns a robot's description into MuJoCo's XML. The sizes, masses and gears in this folder are
// those of the Gymnasium MuJoCo benchmark (OpenAI and the Farama Foundation, MIT licence).

/** @typedef {Record<string, string | number | boolean | number[] | undefined>} Attributes */

/**
 * @typedef {object} Body
 * @property {string} root The XML of the robot's kinematic trees.
 * @property {[joint: string, gear: number][]} motors In the order of the action vector.
 * @property {Attributes} option The integrator and its time step.
 * @property {Attributes} joint What every joint has unless it says otherwise.
 * @property {Attributes} geom The same for every shape, the floor included.
 * @property {Attributes} [floor]
 * @property {Attributes} [compiler]
 * @property {number} [controlLimit] The bound on every action; 1 by default.
 */

/** @param {string} tag @param {Attributes} attributes @param {string[]} children */
function element(tag, attributes, ...children) {
  const written = Object.entries(attributes)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => ` ${name}="${[value].flat().join(' ')}"`);
  return `<${tag}${written.join('')}>${children.join('')}</${tag}>`;
}

/** @param {number[]} angles */
export const degrees = (...angles) => angles.map((angle) => (angle * Math.PI) / 180);

export const ORIGIN = [0, 0, 0];
export const X = [1, 0, 0];
export const Y = [0, 1, 0];
export const Z = [0, 0, 1];

/**
 * A rigid part, placed relative to its parent.
 * @param {string} name @param {number[] | Attributes} place @param {string[]} children
 */
export const link = (name, place, ...children) =>
  element('body', { name, ...(Array.isArray(place) ? { pos: place } : place) }, ...children);

/** @param {number} radius @param {number[]} from @param {number[]} to @param {Attributes} [more] */
export const capsule = (radius, from, to, more) =>
  element('geom', { type: 'capsule', size: radius, fromto: [...from, ...to], ...more });

/** @param {number} radius @param {number[]} [pos] */
export const ball = (radius, pos) => element('geom', { type: 'sphere', size: radius, pos });

/**
 * @param {string} name @param {number[]} axis
 * @param {number[]} [range] In radians; unlimited if absent.
 * @param {Attributes} [more]
 */
export const hinge = (name, axis, range, more) => element('joint', { name, axis, range, ...more });

const UNRESISTED = { armature: 0, damping: 0 };

/** @param {string} name @param {number[]} axis @param {Attributes} [more] */
export const slider = (name, axis, more) =>
  element('joint', { name, type: 'slide', axis, ...UNRESISTED, ...more });

/** Lets a torso move and turn in space. */
export const freeRoot = () => element('freejoint', { name: 'torso' });

/** Keeps a torso in the x-z plane. @param {number} height What its z reads at rest. */
export const planarRoot = (height) =>
  slider('torso x', X) +
  slider('torso z', Z, { ref: height }) +
  hinge('torso pitch', Y, undefined, UNRESISTED);

/** @param {Body} body */
export function toMjcf({ root, motors, option, joint, geom, floor, compiler, controlLimit = 1 }) {
  const ctrlrange = [-controlLimit, controlLimit];
  return element(
    'mujoco',
    {},
    element('compiler', { angle: 'radian', ...compiler }),
    element('option', option),
    // MuJoCo would reserve 14 MB for each member of a crowd.
    element('size', { memory: '1M' }),
    element('default', {}, element('joint', joint), element('geom', geom)),
    element(
      'worldbody',
      {},
      element('geom', { type: 'plane', size: [0, 0, 1], conaffinity: 1, condim: 3, ...floor }),
      root,
    ),
    element(
      'actuator',
      {},
      ...motors.map(([name, gear]) => element('motor', { name, joint: name, gear, ctrlrange })),
    ),
  );
}
