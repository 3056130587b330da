// A policy's contract, layers and speed.
import { create } from '../dom.js';
import { panel } from '../panel.js';
import { formatNumber } from './format.js';

/** @import { Policy } from 'rlwasm' */
/** @typedef {Policy['spec']} Spec */

const MAX_ROWS = 500;
const TIMING_MILLISECONDS = 80;
const ROUND_MILLISECONDS = 3;
const CROWD = 64;
/** Timing a crowd of a policy slower than this would freeze the page. */
const CROWD_LIMIT_MICROSECONDS = 1000;

/** @param {number} count */
const formatCount = (count) => count.toLocaleString('en');
/** @param {readonly number[]} shape */
const formatShape = (shape) => shape.join(' × ') || '1';

/** @param {string} label @param {string[]} headings @param {string[][]} rows */
function table(label, headings, rows) {
  /** @type {(tag: 'th' | 'td', cells: string[]) => HTMLElement} */
  const row = (tag, cells) => create('tr', {}, ...cells.map((cell) => create(tag, {}, cell)));
  const shown = rows.slice(0, MAX_ROWS);
  if (rows.length > MAX_ROWS) shown.push([`and ${rows.length - MAX_ROWS} more`]);
  const head = create('thead', {}, row('th', headings));
  const body = create('tbody', {}, ...shown.map((cells) => row('td', cells)));
  const scroller = { className: 'yours-table', tabIndex: 0, role: 'group', ariaLabel: label };
  return create('div', scroller, create('table', {}, head, body));
}

/** @param {{ low?: ArrayLike<number>, high?: ArrayLike<number> }} bounded */
function describeBounds({ low, high }) {
  if (!low || !high) return '';
  const least = Array.from(low).reduce((a, b) => Math.min(a, b), Infinity);
  const most = Array.from(high).reduce((a, b) => Math.max(a, b), -Infinity);
  return most - least < Infinity ? `${formatNumber(least)} to ${formatNumber(most)}` : '';
}

/** @param {string[]} parts */
const list = (...parts) => parts.filter(Boolean).join(', ');

/** @param {Spec['action']} action */
function describeAction(action) {
  const choices = action.branches?.length ? `${action.branches.join(', ')} choices` : '';
  return (
    list(
      action.continuous ? list(`${action.continuous} continuous`, describeBounds(action)) : '',
      action.discrete ? list(`${action.discrete} discrete`, choices) : '',
    ) || 'none'
  );
}

/** @param {Spec} spec */
export function contractPanel({ inputs, outputs, action, recurrent, metadata }) {
  const inputRows = inputs.map((input) => [
    input.name,
    formatShape(input.shape),
    list(
      input.role === 'observation' ? (input.image ? 'image' : input.kind) : input.role,
      input.mean ? 'standardized' : '',
      describeBounds(input),
    ),
  ]);
  const outputRows = outputs.map(({ name, shape, kind }) => [name, formatShape(shape), kind]);
  const properties = [
    ['action', describeAction(action)],
    ['memory', recurrent ? 'recurrent' : 'none'],
    ...Object.entries(metadata).map(([key, text]) => [key, String(text).slice(0, 200)]),
  ];
  return panel(
    'Contract',
    table('Inputs', ['Input', 'Shape', 'Kind'], inputRows),
    table('Outputs', ['Output', 'Shape', 'Kind'], outputRows),
    table('Properties', ['Property', 'Value'], properties),
  );
}

/** @param {Spec} spec */
export function layersPanel({ layers }) {
  const rows = layers.map((layer) => [
    list(layer.op, layer.function ?? ''),
    formatShape(layer.shape),
    ...[layer.parameters, layer.multiplyAdds].map((count) => (count ? formatCount(count) : '')),
  ]);
  return panel('Layers', table('Layers', ['Layer', 'Shape', 'Parameters', 'Mul-adds'], rows));
}

/** The best of many short rounds, since the first run unoptimized code. @param {() => unknown} call */
function microsecondsOf(call) {
  let best = Infinity;
  const deadline = performance.now() + TIMING_MILLISECONDS;
  do {
    const started = performance.now();
    let [calls, elapsed] = [0, 0];
    // Doubling keeps the clock's own cost out of the figure.
    for (let burst = 1; elapsed < ROUND_MILLISECONDS; burst *= 2) {
      for (let i = 0; i < burst; i++) call();
      calls += burst;
      elapsed = performance.now() - started;
    }
    best = Math.min(best, (1000 * elapsed) / calls);
  } while (performance.now() < deadline);
  return best;
}

/** @param {Policy} policy @param {number[]} observation @param {number} count */
function timeAgents(policy, observation, count) {
  const agents = policy.agents(count);
  try {
    const observations = new Float32Array(count * observation.length);
    for (let i = 0; i < count; i++) observations.set(observation, i * observation.length);
    const actions = agents.act(observations);
    return microsecondsOf(() => agents.act(observations, actions)) / count;
  } finally {
    agents.dispose();
  }
}

/**
 * @param {Policy} policy
 * @param {Record<string, Float64Array>} inputs A typical observation.
 * @param {{ bundleBytes: number, loadMilliseconds: number }} measured
 */
export function figures(policy, inputs, { bundleBytes, loadMilliseconds }) {
  const { action, parameters } = policy.spec;
  const entries = [
    ['parameters', formatCount(parameters)],
    ['bundle', `${formatCount(Math.ceil(bundleBytes / 1000))} kB`],
    ['to load', `${Math.ceil(loadMilliseconds)} ms`],
  ];
  /** @type {(label: string, microseconds: number) => void} */
  const addTime = (label, microseconds) =>
    entries.push([label, `${formatNumber(microseconds)} µs`]);
  if (action.continuous || action.discrete) {
    const observation = policy.spec.inputs
      .filter(({ role }) => role === 'observation')
      .flatMap(({ name }) => Array.from(inputs[name]));
    const alone = timeAgents(policy, observation, 1);
    addTime('per step', alone);
    if (alone < CROWD_LIMIT_MICROSECONDS) {
      addTime(`per agent, of ${CROWD}`, timeAgents(policy, observation, CROWD));
    }
  } else {
    addTime(
      'per run',
      microsecondsOf(() => policy.run(inputs)),
    );
  }
  const tiles = entries.map(([label, value]) =>
    create('div', {}, create('dt', {}, label), create('dd', {}, value)),
  );
  return create('dl', { className: 'panel yours-figures' }, ...tiles);
}
