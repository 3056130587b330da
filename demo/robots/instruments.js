import 'rlwasm/view';
import { ObservationBars } from './observations.js';
import { actionPlot, rewardPlot } from './plot.js';

/** @import { Policy } from 'rlwasm' */
/** @import { Crowd } from './crowd.js' */
/** @import { Parts } from './parts.js' */

const PLOTTED_STEPS = 100;
const TIMING_INTERVAL_MILLISECONDS = 500;
const TIMINGS_KEPT = 7;

/** @param {number} value */
const figure = (value) =>
  value.toLocaleString('en', {
    maximumFractionDigits: Math.abs(value) < 100 ? 1 : 0,
    minimumFractionDigits: Math.abs(value) < 100 ? 1 : 0,
  });

/** Takes a timing and gives the median of the last few, which one stall cannot move. */
function runningMedian() {
  /** @type {number[]} */
  let recent = [];
  return (/** @type {number} */ timing) => {
    recent = [timing, ...recent].slice(0, TIMINGS_KEPT);
    return [...recent].sort((a, b) => a - b)[(recent.length - 1) >> 1];
  };
}

/** The bars, plots and figures that follow one crowd's leader. */
export class Instruments {
  #parts;
  #crowd;
  #plots;
  #observations;
  #time = 0;
  #unseenStep = false;
  #policyTime = runningMedian();
  #stepTime = runningMedian();
  #nextTiming = 0;
  #window = { steps: 0, milliseconds: 0 };

  /** @param {Parts} parts @param {Crowd} crowd @param {Policy} policy */
  constructor(parts, crowd, policy) {
    this.#parts = parts;
    this.#crowd = crowd;
    const { env } = crowd.leader;
    // Actions are float32, in which Humanoid's 0.4 is a hair past 0.4.
    const low = env.actionSpace.low.map(Math.fround);
    const high = env.actionSpace.high.map(Math.fround);
    const names = env.names('actuator');
    parts.bars.spec = { action: { continuous: names.length, discrete: 0, names, low, high } };
    this.#observations = new ObservationBars(
      parts.observations,
      parts.caption,
      policy,
      env.observationNames(),
    );

    parts.root.style.setProperty('--motors', String(names.length));
    this.#plots = {
      actions: actionPlot(parts.actionPlot, names, high, PLOTTED_STEPS * env.dt),
      reward: rewardPlot(parts.rewardPlot, 4 * PLOTTED_STEPS * env.dt),
    };

    const { length } = crowd.members;
    const { parameters, observationSize } = policy.spec;
    parts.batch.textContent =
      length > 1 ? `policy, ${length} robots in one call` : 'policy, each step';
    parts.network.textContent = `${observationSize} → ${names.length}, ${parameters.toLocaleString('en')} weights`;
    parts.physicsTime.value = '–';
  }

  /** Notes the step that the crowd has just taken. @param {number} milliseconds What it cost. */
  record(milliseconds) {
    const { leader, action } = this.#crowd;
    this.#time += leader.env.dt;
    this.#plots.actions.push(this.#time, action);
    this.#plots.reward.push(this.#time, [leader.reward]);
    this.#window.steps++;
    this.#window.milliseconds += milliseconds;
    this.#unseenStep = true;
  }

  draw() {
    const { leader, action, observation, lastReturn } = this.#crowd;
    const parts = this.#parts;
    if (this.#unseenStep) parts.bars.push(action);
    this.#showTimings();
    this.#unseenStep = false;
    this.#observations.draw(observation);
    for (const plot of Object.values(this.#plots)) plot.draw();
    parts.steps.value = String(leader.env.steps);
    parts.distance.value = figure(leader.pose.positions[3]);
    parts.total.value = figure(leader.total);
    parts.lastReturn.textContent =
      lastReturn === undefined ? '' : `last episode ${figure(lastReturn)}`;
    parts.fell.hidden = !leader.secondsDown;
  }

  repaint() {
    for (const plot of Object.values(this.#plots)) plot.repaint();
  }

  dispose() {
    for (const plot of Object.values(this.#plots)) plot.dispose();
  }

  #showTimings() {
    if (performance.now() < this.#nextTiming) return;
    this.#nextTiming = performance.now() + TIMING_INTERVAL_MILLISECONDS;
    const policyTime = this.#policyTime(this.#crowd.timePolicy());
    this.#parts.policyTime.value = figure(policyTime);
    const { steps, milliseconds } = this.#window;
    if (steps) {
      const stepTime = this.#stepTime((1000 * milliseconds) / steps);
      this.#parts.physicsTime.value = figure(Math.max(0, stepTime - policyTime));
    }
    this.#window = { steps: 0, milliseconds: 0 };
  }
}
