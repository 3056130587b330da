// The scripted driver that the policy imitates. It reads the route, which the policy never sees.
import { ACTIONS } from '../actions.js';
import { Command } from '../route.js';
import { norm } from '../town.js';

/** @import { Simulator } from '../simulator.js' */

const CRUISING_SPEED = 9;
const TURNING_SPEED = 5.5;

/**
 * Shares a choice between down, neither and up, blurring the dead zone's edges so that similar
 * scenes get similar labels.
 * @param {number} error @param {number} deadZone
 */
function shares(error, deadZone) {
  const beyond = (/** @type {number} */ value) => 1 / (1 + Math.exp(3 - (3 * value) / deadZone));
  const [down, up] = [beyond(-error), beyond(error)];
  return [down, 1 - down - up, up];
}

/** The teacher's probability of each action. @param {Simulator} simulator */
export function advise({ car, route }) {
  const target = route.ahead(3 + 0.25 * car.speed);
  const [east, north] = [target.x - car.x, target.y - car.y];
  const bearing = (east * car.dy - north * car.dx) / norm(east, north);
  const steering = shares(bearing, 0.07);

  const { junction } = route;
  const turns = junction && junction.turn !== Command.STRAIGHT;
  const toTurn = turns ? Math.max(0, junction.start - route.progress) : Infinity;
  const wanted = Math.min(CRUISING_SPEED, TURNING_SPEED + 0.3 * toTurn);
  const pedals = route.command === Command.STOP ? [1, 0, 0] : shares(wanted - car.speed, 0.6);

  return ACTIONS.map(
    ({ forward, steer }) => pedals[1 + Math.sign(forward)] * steering[1 + Math.sign(steer)],
  );
}

/** The likeliest action. @param {number[]} probabilities */
export const choose = (probabilities) => ACTIONS[probabilities.indexOf(Math.max(...probabilities))];
