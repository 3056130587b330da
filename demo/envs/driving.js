// The road simulator as an environment. An episode's return is 1 if the car arrives, and else 0.
import { Camera, HEIGHT, WIDTH } from '../driving/camera.js';
import { Simulator } from '../driving/simulator.js';

export class DrivingEnvironment {
  observationSpace = {
    type: 'dict',
    spaces: {
      image: { type: 'box', shape: [HEIGHT, WIDTH, 3], low: 0, high: 255 },
      command: { type: 'discrete', n: 5 },
      speed: { type: 'box', shape: [1], low: 0, high: Infinity },
      distance: { type: 'box', shape: [1], low: 0, high: Infinity },
    },
  };
  actionSpace = {
    type: 'dict',
    spaces: {
      continuous: { type: 'box', shape: [3], low: [0, 0, -1], high: 1 },
      discrete: { type: 'multi-discrete', nvec: [9] },
    },
  };
  simulator = new Simulator(0);
  #camera = new Camera();
  #nextSeed = 0;

  /** Starts a new route in a new town. Without a seed, takes the one after the last. */
  reset(seed = this.#nextSeed) {
    this.#nextSeed = seed + 1;
    this.simulator = new Simulator(seed);
    return { observation: this.#observe(), info: {} };
  }

  /** @param {{ continuous: ArrayLike<number> }} action Throttle, brake and steer. */
  step(action) {
    if (action.continuous?.length !== 3) {
      throw new Error('The driving environment takes { continuous: [throttle, brake, steer] }.');
    }
    this.simulator.step(action.continuous);
    const { outcome, route } = this.simulator;
    const truncated = outcome === 'timed out';
    return {
      observation: this.#observe(),
      reward: Number(outcome === 'arrived'),
      terminated: outcome !== undefined && !truncated,
      truncated,
      info: { outcome, offset: route.offset },
    };
  }

  #observe() {
    const { car, route, town } = this.simulator;
    return {
      image: this.#camera.render(town, car),
      command: route.command,
      speed: car.speed,
      distance: route.remaining / 100,
    };
  }
}

export default () => new DrivingEnvironment();
