// A policy driving route after route in real time, with no display.
import { DrivingEnvironment } from '../envs/driving.js';
import { STEP_SECONDS } from './simulator.js';

/** @import { Policy } from 'rlwasm' */
/** @import { Junction } from './route.js' */
/** @typedef {{ continuous: Float32Array, discrete: Int32Array }} Action */

/** How long a finished route stays on show. */
const REST_SECONDS = 1.5;

export class Drive {
  #environment = new DrivingEnvironment();
  observation = this.#environment.reset().observation;
  seed = 0;
  routes = { driven: 0, arrived: 0 };
  /** @type {Action | undefined} */
  action;
  #calls = { count: 0, milliseconds: 0 };
  /** @type {Junction | undefined} */
  #requested;
  #previous = { ...this.simulator.car };
  #unspent = 0;
  #policy;
  #onStep;

  /**
   * @param {Policy} policy
   * @param {(action: Action, logits: ArrayLike<number>) => void} onStep
   */
  constructor(policy, onStep) {
    this.#policy = policy;
    this.#onStep = onStep;
  }

  get simulator() {
    return this.#environment.simulator;
  }

  /** The car, part of the way through the last step, so that it moves on every frame. */
  get pose() {
    const share = Math.min(1, this.#unspent / STEP_SECONDS);
    const [x, y, dx, dy] = /** @type {const} */ (['x', 'y', 'dx', 'dy']).map(
      (key) => this.#previous[key] * (1 - share) + this.simulator.car[key] * share,
    );
    return { x, y, dx, dy };
  }

  /** The turn that the visitor asked for, until the car has taken it. */
  get requestedTurn() {
    const junction = this.#requested;
    return junction && junction.end > this.simulator.route.progress ? junction.turn : undefined;
  }

  /** The mean time of `policy.act` on this route. */
  get microseconds() {
    return (1000 * this.#calls.milliseconds) / Math.max(1, this.#calls.count);
  }

  /** @param {number} seed */
  start(seed) {
    this.seed = seed;
    this.observation = this.#environment.reset(seed).observation;
    this.#previous = { ...this.simulator.car };
    this.#requested = undefined;
    this.#calls = { count: 0, milliseconds: 0 };
    this.#unspent = 0;
  }

  /** @param {number} turn */
  request(turn) {
    if (this.simulator.outcome) return;
    this.#requested = this.simulator.route.request(turn) ?? this.#requested;
  }

  /** @param {number} seconds */
  advance(seconds) {
    this.#unspent += seconds;
    for (
      ;
      !this.simulator.outcome && this.#unspent >= STEP_SECONDS;
      this.#unspent -= STEP_SECONDS
    ) {
      this.#step();
    }
    if (this.#unspent > REST_SECONDS) this.start(this.seed + 1);
  }

  #step() {
    const started = performance.now();
    this.action = /** @type {Action} */ (this.#policy.act(this.observation));
    this.#calls.milliseconds += performance.now() - started;
    this.#calls.count++;
    // Driving needs only the action. The logits are for show.
    this.#onStep(this.action, this.#policy.run(this.observation).output);

    this.#previous = { ...this.simulator.car };
    const { observation, reward, info } = this.#environment.step(this.action);
    this.observation = observation;
    this.routes.driven += Number(info.outcome !== undefined);
    this.routes.arrived += reward;
  }
}
