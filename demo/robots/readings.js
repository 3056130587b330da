// The runs of numbers that observations are made of, each with its names.

/** @import { RobotEnv } from './env.js' */

/**
 * @typedef {object} Reading
 * @property {(env: RobotEnv) => ArrayLike<number>} values
 * @property {(env: RobotEnv) => string[]} names
 * @property {number} [limit] Values are clipped to plus or minus this.
 */

const TWIST = ['rx', 'ry', 'rz', 'x', 'y', 'z'];
const INERTIA = ['xx', 'yy', 'zz', 'xy', 'xz', 'yz', 'x', 'y', 'z', 'mass'];
const FREE_POSITION = ['x', 'y', 'z', 'qw', 'qx', 'qy', 'qz'];
const FREE_VELOCITY = ['x', 'y', 'z', 'rx', 'ry', 'rz'];

/** @param {RobotEnv} env @param {string[]} freeAxes */
const jointAxes = (env, freeAxes) =>
  env.names('joint').flatMap((name, joint) => {
    const free = env.model.jnt_type[joint] === env.mujoco.mjtJoint.mjJNT_FREE.value;
    return free ? freeAxes.map((axis) => `${name} ${axis}`) : name;
  });

/** @param {string} quantity @param {string[]} axes @returns {Reading['names']} */
const perBody = (quantity, axes) => (env) =>
  env.names('body').flatMap((name) => axes.map((axis) => `${name} ${quantity} ${axis}`));

/** @param {number} hidden How many leading coordinates say only where it is. @returns {Reading} */
export const positions = (hidden) => ({
  values: ({ data }) => data.qpos.subarray(hidden),
  names: (env) => jointAxes(env, FREE_POSITION).slice(hidden),
});

/** @param {number} [limit] @returns {Reading} */
export const velocities = (limit) => ({
  values: ({ data }) => data.qvel,
  names: (env) => jointAxes(env, FREE_VELOCITY).map((name) => `${name} speed`),
  limit,
});

/** @returns {Reading} */
export const motorForces = () => ({
  values: ({ data }) => data.qfrc_actuator,
  names: (env) => jointAxes(env, FREE_VELOCITY).map((name) => `${name} motor force`),
});

/** @returns {Reading} */
export const inertias = () => ({
  values: ({ data }) => data.cinert,
  names: perBody('inertia', INERTIA),
});

/** @returns {Reading} */
export const bodyVelocities = () => ({
  values: ({ data }) => data.cvel,
  names: perBody('velocity', TWIST),
});

/** @param {number} [limit] @returns {Reading} */
export const contactForces = (limit) => ({
  values({ mujoco, model, data }) {
    // Stepping leaves these at zero.
    mujoco.mj_rnePostConstraint(model, data);
    return data.cfrc_ext;
  },
  names: perBody('contact', TWIST),
  limit,
});
