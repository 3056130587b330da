import { RlwasmError, checkOptions } from '../errors.js';
import { playEpisodes } from './evaluation/episodes.js';
import { Extremes } from './evaluation/extremes.js';
import { moduleUrl } from './evaluation/source.js';
import { summarize } from './evaluation/statistics.js';

/** @import { Policy } from '../policy.js' */
/** @import { Episode, Failure, Listener, Plan } from './evaluation/episodes.js' */
/** @import { EnvironmentSource } from './evaluation/source.js' */

/**
 * @typedef {object} EvaluateOptions
 * @property {number} [episodes] how many to play; 10 by default
 * @property {number} [firstEpisode] the number of the first, to split a run into parts
 * @property {number} [seed] episode `i` gets the seed `seed + i`
 * @property {boolean} [sample] draw actions, rather than take the likeliest
 * @property {number} [envs] environments stepped together, in each thread; 8 by default
 * @property {number} [workers] worker threads, in Node.js; 0, the default, plays in this thread
 * @property {number} [maxSteps] truncate longer episodes
 * @property {boolean} [record] keep each episode's `trajectory`
 * @property {unknown} [envOptions] handed to the environment's factory or class
 * @property {AbortSignal} [signal]
 * @property {(episode: Episode) => void} [onEpisode] called as each ends
 */

/**
 * @typedef {ReturnType<typeof summarize> & { episodes: Episode[], failures: Failure[],
 *   warnings: string[] }} Evaluation
 */

const LIMITS = /** @type {const} */ ({
  episodes: [1, 10_000_000],
  firstEpisode: [0, 2 ** 32 - 1],
  seed: [0, 2 ** 32 - 1],
  envs: [1, 65_536],
  workers: [0, 256],
  maxSteps: [1, Number.MAX_SAFE_INTEGER],
});
const OTHER_OPTIONS = ['sample', 'record', 'envOptions', 'signal', 'onEpisode'];

/**
 * @param {EvaluateOptions} options
 * @returns {Plan}
 */
function planOf(options) {
  checkOptions(options, [...Object.keys(LIMITS), ...OTHER_OPTIONS]);
  /** @type {(name: keyof typeof LIMITS, fallback: number) => number} */
  const whole = (name, fallback) => {
    const [min, max] = LIMITS[name];
    const value = options[name] ?? fallback;
    if (Number.isInteger(value) && value >= min && value <= max) return value;
    const message = `${name} must be a whole number from ${min} to ${max}, not ${value}.`;
    throw new RlwasmError('BAD_ARGUMENT', message);
  };
  const episodes = whole('episodes', 10);
  return {
    episodes,
    firstEpisode: whole('firstEpisode', 0),
    seed: whole('seed', 0),
    envs: Math.min(whole('envs', 8), episodes),
    workers: Math.min(whole('workers', 0), episodes),
    maxSteps: whole('maxSteps', Number.MAX_SAFE_INTEGER),
    sample: Boolean(options.sample),
    record: Boolean(options.record),
    envOptions: options.envOptions,
  };
}

/**
 * @param {Policy} policy
 * @param {EnvironmentSource} source
 * @param {Plan} plan
 * @param {Listener} listener
 * @param {AbortSignal} [signal]
 */
async function play(policy, source, plan, listener, signal) {
  signal?.throwIfAborted();
  if (plan.workers === 0) {
    let taken = 0;
    const claim = () => (taken < plan.episodes ? taken++ : undefined);
    return playEpisodes(policy, source, plan, { claim, listener, signal });
  }
  const url = moduleUrl(source);
  if (!url) {
    throw new RlwasmError(
      'BAD_ARGUMENT',
      "Each worker imports the environment itself: give its module's path or URL, or no workers.",
    );
  }
  // The package maps this name by host, which keeps Node's modules out of browser bundles.
  const { playInWorkers } = await import('#evaluation-pool');
  return playInWorkers(policy, url, plan, listener, signal);
}

/** @param {Failure} failure */
export const describeFailure = ({ episode, seed, step, message }) =>
  `Episode ${episode} (seed ${seed}) failed after ${step} step${step === 1 ? '' : 's'}: ${message}`;

/**
 * Plays episodes, several environments to each call of the policy. The result depends on neither
 * `envs` nor `workers`.
 *
 * An episode that fails does not stop the others, but a mean without it would flatter the policy.
 * So after a failure, and after an abort, this rejects with an error whose `result` holds the
 * evaluation of the episodes that did finish.
 * @param {Policy} policy
 * @param {EnvironmentSource} source
 * @param {EvaluateOptions} [options]
 * @returns {Promise<Evaluation>}
 */
export async function evaluate(policy, source, options = {}) {
  if (typeof policy?.agents !== 'function') {
    throw new RlwasmError('BAD_ARGUMENT', 'evaluate takes a policy from loadPolicy first.');
  }
  const plan = planOf(options);
  const extremes = new Extremes();
  const warnings = /** @type {Set<string>} */ (new Set());
  const episodes = /** @type {Episode[]} */ ([]);
  const failures = /** @type {Failure[]} */ ([]);
  /** @type {Listener} */
  const listener = (news) => {
    if (news.ranges) extremes.merge(news.ranges);
    for (const warning of news.warnings ?? []) warnings.add(warning);
    if (news.failure) failures.push(news.failure);
    if (news.episode) {
      episodes.push(news.episode);
      options.onEpisode?.(news.episode);
    }
  };
  /** @returns {Evaluation} */
  const conclude = () => {
    for (const list of [episodes, failures]) list.sort((a, b) => a.episode - b.episode);
    const all = [...warnings, ...extremes.warnings(policy)];
    return { ...summarize(episodes), episodes, failures, warnings: all };
  };

  try {
    await play(policy, source, plan, listener, options.signal);
  } catch (cause) {
    const stopped = `The evaluation was stopped after ${episodes.length} of ${plan.episodes} episodes.`;
    const error = options.signal?.aborted ? new RlwasmError('ABORTED', stopped, { cause }) : cause;
    throw Object.assign(Object(error), { result: conclude() });
  }
  const result = conclude();
  if (failures.length === 0) return result;
  const others = failures.length > 1 ? ` (and ${failures.length - 1} more failed)` : '';
  const error = new RlwasmError('ENVIRONMENT', describeFailure(failures[0]) + others);
  throw Object.assign(error, { result });
}
