// This is `rlwasm/envs/random`, by its path so that Node.js finds it without an install.
import { seededUniform } from '../../js/envs/random.js';
import { compileBody, loadPhysics } from './physics.js';

/** @import { MainModule, MjData } from '@mujoco/mujoco' */
/** @import { Reading } from './readings.js' */

/**
 * @typedef {object} Outcome
 * @property {number} before The task's `measure` before the step.
 * @property {number} speed How fast that measure grew, per second.
 * @property {number} effort The sum of squared actions.
 * @property {Float64Array} observation
 */

/**
 * @typedef {object} Task
 * @property {string} body MuJoCo XML.
 * @property {number} frameSkip Physics steps for each action.
 * @property {number} [stepLimit] 1,000 by default.
 * @property {boolean} [clipActions] Whether effort counts only what the motors can deliver.
 * @property {Reading[]} readings
 * @property {(data: MjData, uniform: (low: number, high: number) => number) => void} scatter
 *   Varies the starting state, drawing in Gymnasium's order so that a seed means the same.
 * @property {(env: RobotEnv) => number} measure
 * @property {(outcome: Outcome) => number} reward
 * @property {(data: MjData) => boolean} [healthy]
 */

/** @param {number[]} low @param {number[]} high */
const box = (low, high) => ({ type: /** @type {const} */ ('box'), shape: [low.length], low, high });

/** @param {number} value @param {number} limit */
const clip = (value, limit) => Math.max(-limit, Math.min(limit, value));

/**
 * A Gymnasium-shaped environment on MuJoCo. The arrays of `model` and `data` are views of wasm
 * memory that die when it grows, so they are fetched anew for each use.
 */
export class RobotEnv {
  #task;
  #uniform = seededUniform(0);
  steps = 0;

  /** @param {Task} task */
  static async create(task) {
    return new RobotEnv(await loadPhysics(), task);
  }

  /** @param {MainModule} mujoco @param {Task} task */
  constructor(mujoco, task) {
    this.#task = task;
    this.mujoco = mujoco;
    this.model = compileBody(mujoco, task.body);
    this.data = new mujoco.MjData(this.model);
    const options = this.model.opt;
    /** Simulated seconds for each step. */
    this.dt = options.timestep * task.frameSkip;

    const limits = task.readings.flatMap(({ values, limit = Infinity }) =>
      Array.from(values(this), () => limit),
    );
    const reach = Array.from({ length: this.model.nu }, (_, motor) =>
      Number(this.model.actuator_ctrlrange[2 * motor + 1]),
    );
    const negated = (/** @type {number} */ value) => -value;
    this.observationSpace = box(limits.map(negated), limits);
    this.actionSpace = box(reach.map(negated), reach);
  }

  /** Another robot of the same kind, in a world of its own. */
  sibling() {
    return new RobotEnv(this.mujoco, this.#task);
  }

  /** @param {'body' | 'joint' | 'actuator'} kind */
  names(kind) {
    const { mujoco, model } = this;
    const { type, length } = {
      body: { type: mujoco.mjtObj.mjOBJ_BODY, length: model.nbody },
      joint: { type: mujoco.mjtObj.mjOBJ_JOINT, length: model.njnt },
      actuator: { type: mujoco.mjtObj.mjOBJ_ACTUATOR, length: model.nu },
    }[kind];
    return Array.from({ length }, (_, id) => mujoco.mj_id2name(model, type.value, id));
  }

  observationNames() {
    return this.#task.readings.flatMap(({ names }) => names(this));
  }

  /** @param {number} [seed] Without one, the random stream carries on. */
  reset(seed) {
    if (seed !== undefined) this.#uniform = seededUniform(seed);
    this.steps = 0;
    this.mujoco.mj_resetData(this.model, this.data);
    this.#task.scatter(this.data, this.#uniform);
    this.mujoco.mj_forward(this.model, this.data);
    return { observation: this.observe(), info: {} };
  }

  /** @param {ArrayLike<number>} action */
  step(action) {
    const { frameSkip, stepLimit = 1000, measure, reward, healthy } = this.#task;
    const effort = this.#apply(action);
    const before = measure(this);
    for (let frame = 0; frame < frameSkip; frame++) this.mujoco.mj_step(this.model, this.data);
    const speed = (measure(this) - before) / this.dt;
    const observation = this.observe();
    return {
      observation,
      reward: reward({ before, speed, effort, observation }),
      terminated: healthy ? !healthy(this.data) : false,
      truncated: ++this.steps >= stepLimit,
      info: {},
    };
  }

  observe() {
    const observation = new Float64Array(this.observationSpace.shape[0]);
    let next = 0;
    for (const { values, limit = Infinity } of this.#task.readings) {
      const run = values(this);
      for (let i = 0; i < run.length; i++) observation[next++] = clip(run[i], limit);
    }
    return observation;
  }

  close() {
    if (!this.data.isDeleted()) this.data.delete();
  }

  /** @param {ArrayLike<number>} action @returns {number} Its effort. */
  #apply(action) {
    const { high } = this.actionSpace;
    if (action.length !== high.length) {
      throw new RangeError(`This robot takes ${high.length} actions, not ${action.length}.`);
    }
    const { ctrl } = this.data;
    let effort = 0;
    for (let i = 0; i < high.length; i++) {
      // MuJoCo would only print a warning and let the robot go limp.
      if (!Number.isFinite(action[i])) throw new RangeError(`Action ${i} is ${action[i]}.`);
      ctrl[i] = this.#task.clipActions ? clip(action[i], high[i]) : action[i];
      effort += ctrl[i] ** 2;
    }
    return effort;
  }
}

/**
 * The usual `scatter`: uniform noise on every position and, unless a std is given, every velocity.
 * @param {number} reach @param {number} [velocityStd]
 * @returns {Task['scatter']}
 */
export const jitter =
  (reach, velocityStd) =>
  ({ qpos, qvel }, uniform) => {
    const normal = () =>
      Math.sqrt(-2 * Math.log(uniform(1, 0))) * Math.cos(uniform(0, 2 * Math.PI));
    for (let i = 0; i < qpos.length; i++) qpos[i] += uniform(-reach, reach);
    for (let i = 0; i < qvel.length; i++) {
      qvel[i] = velocityStd ? velocityStd * normal() : uniform(-reach, reach);
    }
  };
