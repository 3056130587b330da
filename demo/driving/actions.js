/** The Carla model's nine actions, in its order. Negative `forward` brakes. */
export const ACTIONS = [
  { name: 'coast', forward: 0, steer: 0 },
  { name: 'coast left', forward: 0, steer: -0.5 },
  { name: 'coast right', forward: 0, steer: 0.5 },
  { name: 'go', forward: 1, steer: 0 },
  { name: 'brake', forward: -0.5, steer: 0 },
  { name: 'go left', forward: 1, steer: -0.5 },
  { name: 'go right', forward: 1, steer: 0.5 },
  { name: 'brake left', forward: -0.5, steer: -0.5 },
  { name: 'brake right', forward: -0.5, steer: 0.5 },
];

/** Throttle, brake and steer. @param {{ forward: number, steer: number }} action */
export const controlsOf = ({ forward, steer }) => [
  Math.max(0, forward),
  Math.max(0, -forward),
  steer,
];
