/**
 * @typedef {object} Robot
 * @property {string} name Its module in demo/envs.
 * @property {string} title
 * @property {number} observationSize
 * @property {number} actionSize
 * @property {number} scale About how many metres of the world it takes up.
 */

/** @type {Robot[]} */
export const ROBOTS = [
  { name: 'humanoid', title: 'Humanoid', observationSize: 376, actionSize: 17, scale: 1.5 },
  { name: 'ant', title: 'Ant', observationSize: 111, actionSize: 8, scale: 1.7 },
  { name: 'halfcheetah', title: 'HalfCheetah', observationSize: 17, actionSize: 6, scale: 1.3 },
  { name: 'walker2d', title: 'Walker2d', observationSize: 17, actionSize: 6, scale: 1.5 },
  { name: 'hopper', title: 'Hopper', observationSize: 11, actionSize: 3, scale: 1.7 },
  { name: 'reacher', title: 'Reacher', observationSize: 11, actionSize: 2, scale: 0.3 },
];
