import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describeFailure, evaluate } from '../env/evaluate.js';
import { messageOf } from '../errors.js';
import { refuseToOverwrite, writeAtomically } from './atomic-file.js';
import { EXIT, UsageError, jsonFlag, wholeFlag } from './command.js';
import { LOAD_OPTIONS, openPolicy } from './load-options.js';
import {
  counted,
  figure,
  printError,
  report,
  reserveStandardOutput,
  table,
  warn,
} from './output.js';
import { startProgress } from './progress.js';

/** @import { EvaluateOptions, Evaluation } from '../env/evaluate.js' */
/** @import { Policy } from '../policy.js' */

const BUILT_IN = /^(?:rlwasm\/envs\/)?(cartpole|pendulum)(?:-v1)?$/i;
const MAX_LISTED = 20;
const MAX_FAILURES_SHOWN = 5;

/** @param {string | undefined} name */
function environmentUrl(name) {
  const choices = 'the path of a JavaScript module, cartpole or pendulum';
  if (!name) throw new UsageError(`Name the environment with --env: ${choices}.`);
  const builtIn = BUILT_IN.exec(name)?.[1].toLowerCase();
  if (builtIn) return new URL(`../envs/${builtIn}.js`, import.meta.url);
  if (name.startsWith('file:')) return new URL(name);
  if (existsSync(name)) return pathToFileURL(resolve(name));
  throw new UsageError(`There is no file ${name}. --env takes ${choices}.`);
}

/**
 * Runs to the end, or to Ctrl-C or a failure, and keeps what finished in any case.
 * @param {Policy} policy
 * @param {URL} env
 * @param {EvaluateOptions & { episodes: number }} options
 * @returns {Promise<{ result: Evaluation, error?: any }>}
 */
async function evaluateOnTerminal(policy, env, options) {
  const interrupt = new AbortController();
  // These stay to the end, so that a second Ctrl-C cannot cut the results short.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => interrupt.abort());
  process.once('beforeExit', () => {
    printError('The environment returned a promise that can never settle.');
    interrupt.abort();
  });
  const progress = await startProgress(options.episodes);
  reserveStandardOutput();
  let [done, sum] = [0, 0];
  /** @type {EvaluateOptions['onEpisode']} */
  const onEpisode = (episode) => {
    sum += episode.return;
    progress.update(++done, `${done}/${options.episodes} episodes, mean ${figure(sum / done)}`);
    options.onEpisode?.(episode);
  };
  try {
    return {
      result: await evaluate(policy, env, { ...options, onEpisode, signal: interrupt.signal }),
    };
  } catch (error) {
    const { result, code } = Object(error);
    if (code === 'ABORTED' || result?.episodes.length || result?.failures.length) {
      return { result, error };
    }
    throw error;
  } finally {
    progress.stop();
  }
}

/**
 * @param {Policy} policy
 * @param {URL} env
 * @param {EvaluateOptions & { episodes: number }} options
 * @param {string} path of the .npz to write
 */
async function evaluateAndRecord(policy, env, options, path) {
  const { rolloutArrays, sizeGuard } = await import('./rollouts.js');
  const { writeNpz } = await import('./npy-write.js');
  /** @type {Awaited<ReturnType<typeof evaluateOnTerminal>> | undefined} */
  let outcome;
  try {
    return await writeAtomically(path, async (file) => {
      const recording = { ...options, record: true, onEpisode: sizeGuard() };
      outcome = await evaluateOnTerminal(policy, env, recording);
      // An empty recording must not replace an earlier one.
      if (outcome.result.episodes.length === 0) throw outcome.error;
      writeNpz(file, rolloutArrays(policy.spec, outcome.result.episodes));
      return outcome;
    });
  } catch (error) {
    if (!outcome) throw error;
    return { result: outcome.result, error };
  }
}

/** @param {Evaluation} result */
function describe(result) {
  const { episodes, confidenceInterval } = result;
  if (episodes.length === 0) return ['No episode finished.'];
  const listed = table([
    ['Episode', 'Seed', 'Return', 'Length', 'End'],
    ...episodes
      .slice(0, MAX_LISTED)
      .map(({ episode, seed, return: value, length, terminated }) => [
        ...[episode, seed, figure(value), length],
        terminated ? 'terminated' : 'truncated',
      ]),
  ]);
  const unlisted = episodes.length - MAX_LISTED;
  const spread = [
    ['Deviation', figure(result.stdReturn)],
    ['95% interval', confidenceInterval.map(figure).join(' to ')],
    ['Range', `${figure(result.minReturn)} to ${figure(result.maxReturn)}`],
  ];
  return [
    ...listed,
    ...(unlisted > 0 ? [`and ${figure(unlisted)} more, which --json lists`] : []),
    '',
    ...table([
      ['Mean return', `${figure(result.meanReturn)} over ${counted(episodes.length, 'episode')}`],
      ...(episodes.length > 1 ? spread : []),
      ['Mean length', figure(result.meanLength)],
    ]),
  ];
}

/** @param {Evaluation['failures']} failures */
function printFailures(failures) {
  for (const failure of failures.slice(0, MAX_FAILURES_SHOWN)) {
    const place = failure.stack?.match(/^\s+at .*/m)?.[0];
    printError([describeFailure(failure), ...(place ? [place] : [])].join('\n'));
  }
  const [{ episode, seed }] = failures;
  printError(
    `${counted(failures.length, 'episode')} failed, which the figures leave out. Repeat the first ` +
      `with --seed ${seed - episode} --first-episode ${episode} --episodes 1.`,
  );
}

/** @type {import('./command.js').Command} */
export default {
  operands: ['POLICY'],
  details:
    "MODULE's default export is an environment, or a function or class that makes one.\n" +
    'Results do not depend on --workers or --envs. Ctrl-C reports the episodes that finished.',
  options: {
    env: { value: 'MODULE', help: 'A JavaScript file, or cartpole or pendulum' },
    'env-options': { value: 'JSON', help: "Handed to the environment's function or class" },
    episodes: { short: 'n', value: 'N', help: 'How many to play (10)' },
    'first-episode': { value: 'K', help: 'The number of the first, to split a run (0)' },
    seed: { value: 'S', help: 'Episode i gets the seed S + i (0)' },
    sample: { help: 'Draw actions, rather than take the likeliest' },
    'max-steps': { value: 'N', help: 'Truncate longer episodes' },
    workers: { value: 'N', help: 'Worker threads (1); 0 plays in the main thread' },
    envs: { value: 'N', help: 'Environments stepped together in each thread (8)' },
    record: { value: 'FILE', help: 'Save the steps as .npz' },
    ...LOAD_OPTIONS,
  },
  async run([path], flags) {
    const env = environmentUrl(flags.env);
    const options = {
      episodes: wholeFlag(flags, 'episodes', { min: 1 }) ?? 10,
      firstEpisode: wholeFlag(flags, 'first-episode'),
      seed: wholeFlag(flags, 'seed'),
      sample: flags.sample,
      maxSteps: wholeFlag(flags, 'max-steps', { min: 1 }),
      // With a worker, Ctrl-C is heard even while an environment never returns.
      workers: wholeFlag(flags, 'workers') ?? 1,
      envs: wholeFlag(flags, 'envs', { min: 1 }),
      envOptions: jsonFlag(flags, 'env-options'),
    };
    if (flags.record) await refuseToOverwrite(flags.record, [path, flags.env, flags.normalizer]);
    const policy = await openPolicy(path, flags);
    const { result, error } = await (flags.record
      ? evaluateAndRecord(policy, env, options, flags.record)
      : evaluateOnTerminal(policy, env, options));

    const interrupted = error?.code === 'ABORTED';
    const episodes = result.episodes.map((episode) => ({ ...episode, trajectory: undefined }));
    const problem = error && { code: error.code, message: messageOf(error) };
    report(flags, { ...result, episodes, interrupted, error: problem }, () => describe(result));
    result.warnings.forEach(warn);
    if (result.failures.length > 0) printFailures(result.failures);
    if (!error) return 0;
    const isShown = result.failures.some((one) => error.message.startsWith(describeFailure(one)));
    if (!isShown) printError(messageOf(error));
    return interrupted ? EXIT.interrupted : EXIT.failed;
  },
};
