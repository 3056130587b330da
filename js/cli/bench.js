import { actionBuffers } from '../env/evaluation/actions.js';
import { observationInputs } from '../env/evaluation/observation-space.js';
import { seededUniform } from '../envs/random.js';
import { UsageError, numberFlag, wholeFlag } from './command.js';
import { LOAD_OPTIONS, openPolicy } from './load-options.js';
import { figure, report, table } from './output.js';

/** @import { Policy } from '../policy.js' */

const MAX_AGENTS = 2 ** 20;
const ROUND_MS = 5;

/**
 * Values such as training saw. Zeros would flatter the kernels that skip them.
 * @param {Policy['spec']} spec
 * @param {number} count agents
 */
function typicalObservations(spec, count) {
  const uniform = seededUniform(0);
  const noise = Array.from({ length: 4093 }, () => uniform(0, 1));
  const columns = observationInputs(spec).map(({ name, size, kind, mean, std, low, high }) => {
    /** @type {(i: number, share: number) => number} */
    const value = (i, share) => {
      if (kind === 'integer' || kind === 'boolean') return Math.max(low?.[i] ?? 0, 0);
      if (kind === 'one-hot') return Number(i === 0);
      if (mean && std) return mean[i] + (2 * share - 1) * (Number.isFinite(std[i]) ? std[i] : 0);
      const isBounded = low && high && high[i] - low[i] < 1e6;
      return isBounded ? low[i] + share * (high[i] - low[i]) : share;
    };
    const rows = new Float32Array(count * size);
    return [name, rows.map((_, at) => value(at % size, noise[at % noise.length]))];
  });
  return columns.length === 1 ? columns[0][1] : Object.fromEntries(columns);
}

/**
 * @param {() => void} call
 * @param {number} times
 */
function millisecondsOf(call, times) {
  const start = performance.now();
  for (let i = 0; i < times; i++) call();
  return performance.now() - start;
}

/**
 * @param {Policy} policy
 * @param {number} count agents
 * @param {number} seconds
 * @param {boolean} sample
 */
function measure(policy, count, seconds, sample) {
  const agents = policy.agents(count, { sample });
  const observations = typicalObservations(policy.spec, count);
  const out = actionBuffers(policy.spec.action, count).out(0, count);
  const call = () => void agents.act(observations, out);

  const firstCallMicroseconds = 1000 * millisecondsOf(call, 1);
  let calls = 1;
  for (const warm = performance.now() + 300 * seconds; performance.now() < warm;) {
    if (millisecondsOf(call, calls) < ROUND_MS) calls *= 2;
  }
  const rounds = [];
  for (
    const end = performance.now() + 1000 * seconds;
    rounds.length < 3 || performance.now() < end;
  ) {
    rounds.push((1000 * millisecondsOf(call, calls)) / calls);
  }
  agents.dispose();
  const median = rounds.sort((a, b) => a - b)[rounds.length >> 1];
  return {
    agents: count,
    microsecondsPerCall: median,
    bestMicrosecondsPerCall: rounds[0],
    firstCallMicroseconds,
    actionsPerSecond: (1e6 * count) / median,
  };
}

/** @type {import('./command.js').Command} */
export default {
  operands: ['POLICY'],
  details: 'Times the public call, with its copies and checks. Gives the median of short rounds.',
  options: {
    agents: { value: 'N,N', help: 'The sizes of crowd to time (1,256)' },
    seconds: { value: 'S', help: 'How long to time each (0.5)' },
    sample: { help: 'Draw actions, rather than take the likeliest' },
    ...LOAD_OPTIONS,
  },
  async run([path], flags) {
    const counts = String(flags.agents ?? '1,256')
      .split(',')
      .map((agents) => Number(wholeFlag({ agents }, 'agents', { min: 1, max: MAX_AGENTS })));
    const seconds = numberFlag(flags, 'seconds') ?? 0.5;
    if (seconds <= 0) throw new UsageError(`--seconds must be above 0, not ${seconds}.`);

    const start = performance.now();
    const policy = await openPolicy(path, flags);
    const loadMilliseconds = performance.now() - start;
    const results = counts.map((count) => measure(policy, count, seconds, Boolean(flags.sample)));
    const { math } = policy.spec;
    report(flags, { host: `Node.js ${process.version}`, math, loadMilliseconds, results }, () => [
      `Loaded in ${figure(loadMilliseconds)} ms, on Node.js ${process.version} with ${math} math.`,
      ...table([
        ['Agents', 'µs a call', 'Best', 'First call', 'Actions a second'],
        ...results.map((result) => Object.values(result).map(figure)),
      ]),
    ]);
  },
};
