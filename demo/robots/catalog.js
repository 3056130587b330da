/**
 * @typedef {object} Robot
 * @property {string} name Its module in demo/envs.
 * @property {string} title
 * @property {number} observationSize
 * @property {number} actionSize
 * @property {number} scale How many metres of its world make one unit of the stage.
 * @property {number} eyeLevel The height that the camera looks at, in units of the stage.
 * @property {number} elevation The camera's angle above the floor, in radians.
 * @property {number} shove The force of the hardest shove, in newtons.
 */

/** @type {Robot[]} */
// prettier-ignore
export const ROBOTS = [
  { name: 'humanoid', title: 'Humanoid', observationSize: 376, actionSize: 17, scale: 1, eyeLevel: 0.8, elevation: 0.2, shove: 200 },
  { name: 'ant', title: 'Ant', observationSize: 111, actionSize: 8, scale: 1.35, eyeLevel: 0.35, elevation: 0.42, shove: 12 },
  { name: 'halfcheetah', title: 'HalfCheetah', observationSize: 17, actionSize: 6, scale: 0.9, eyeLevel: 0.6, elevation: 0.24, shove: 200 },
  { name: 'walker2d', title: 'Walker2d', observationSize: 17, actionSize: 6, scale: 1, eyeLevel: 0.75, elevation: 0.2, shove: 120 },
  { name: 'hopper', title: 'Hopper', observationSize: 11, actionSize: 3, scale: 1.1, eyeLevel: 0.8, elevation: 0.2, shove: 60 },
  { name: 'reacher', title: 'Reacher', observationSize: 11, actionSize: 2, scale: 0.27, eyeLevel: 0.35, elevation: 0.5, shove: 400 },
];
