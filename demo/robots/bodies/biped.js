// The torso and leg that Hopper and Walker2d have in common.
import { ORIGIN, capsule, degrees, hinge, link, planarRoot } from './mjcf.js';

const BEND = [0, -1, 0];
const GRIP = { friction: 0.9 };
const JOINTS = ['hip', 'knee', 'ankle'];

/** @param {string} side A prefix for names. @param {number} gear @returns {[string, number][]} */
export const legMotors = (side, gear) => JOINTS.map((joint) => [side + joint, gear]);

/**
 * @param {string} side A prefix for names.
 * @param {{ heel: number, toe: number, friction: number }} foot Its ends, ahead of the ankle.
 */
export function leg(side, { heel, toe, friction }) {
  const knee = [0, 0, -0.45];
  const ankle = [0, 0, -0.5];
  const foot = link(
    `${side}foot`,
    ankle,
    hinge(`${side}ankle`, BEND, degrees(-45, 45)),
    capsule(0.06, [heel, 0, 0], [toe, 0, 0], { friction }),
  );
  const shin = link(
    `${side}shin`,
    knee,
    hinge(`${side}knee`, BEND, degrees(-150, 0)),
    capsule(0.04, ORIGIN, ankle, GRIP),
    foot,
  );
  return link(
    `${side}thigh`,
    [0, 0, -0.2],
    hinge(`${side}hip`, BEND, degrees(-150, 0)),
    capsule(0.05, ORIGIN, knee, GRIP),
    shin,
  );
}

/** @param {string[]} legs */
export function torso(...legs) {
  const height = 1.25;
  const trunk = capsule(0.05, [0, 0, 0.2], [0, 0, -0.2], GRIP);
  return link('torso', [0, 0, height], planarRoot(height), trunk, ...legs);
}
