// Crowds: their memory, their random numbers and their buffers.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { assertValues, echo, failure, range, summer } from '../helpers/small-policies.js';
import { build } from '../helpers/wrapped.js';

// Several of the blocks that a step works in.
const MANY = 130;

test('a reset clears one agent or all, and actFirst leaves the others as they are', async () => {
  const crowd = (await summer(1)).agents(3);
  crowd.act([1, 2, 3]);
  crowd.reset(1);
  assertValues(crowd.actFirst(2, [10, 10]), [11, 10]);
  assertValues(crowd.act([0, 0, 0]), [11, 10, 3]);
  crowd.reset();
  assertValues(crowd.act([1, 1, 1]), [1, 1, 1]);
});

test('a failed step names its cause, and changes no memory and no random stream', async () => {
  const crowd = (await summer(2, { logStd: 0 })).agents(MANY, { sample: true, seed: 1 });
  const obs = Float32Array.from(range(2 * MANY));
  crowd.act(obs.with(2 * MANY - 1, 3e38));
  const before = crowd.saveState();
  const failures = [
    [obs.with(257, NaN), failure('BAD_OBSERVATION', /"obs" is NaN at index 1 of agent 128/)],
    [obs.with(84, Infinity), failure('BAD_OBSERVATION', /Infinity at index 0 of agent 42/)],
    [{ sum: obs, obs: obs.with(257, NaN) }, failure('BAD_OBSERVATION', /NaN/)],
    [obs.with(2 * MANY - 1, 3e38), failure('NUMERIC', /No state was changed/)],
  ];
  for (const [bad, expected] of failures) {
    assert.throws(() => crowd.act(bad), expected);
    assert.deepEqual(crowd.saveState(), before);
  }
});

test('states that feed each other, or are the action, all move at once', async () => {
  const policy = await build((net) => {
    const x = net.input('obs', 2);
    net.state('older', 1, (older) => {
      let before;
      net.state('old', 1, (old) => ((before = old), net.slice(x, 1, 2)));
      net.action({ continuous: older });
      return before;
    });
  });
  for (const count of [1, MANY]) {
    const crowd = policy.agents(count);
    const actions = [1, 2, 3, 4].map((step) => crowd.act(range(count).map((i) => [0, step + i])));
    assertValues(
      actions.map((action) => action.at(-1)),
      [0, 0, count, count + 1],
    );
  }
});

test('decaying state becomes zero without ever being subnormal', async () => {
  const policy = await build((net) => {
    const x = net.input('obs', 1);
    net.state('trace', 1, (trace) => {
      net.action({ continuous: trace });
      return net.add(net.mul(trace, 0.6), x);
    });
  });
  policy.act([1]);
  const trace = range(300).map(() => policy.act([0])[0]);
  assert.ok(trace[100] > 0 && trace.at(-1) === 0);
  assert.ok(trace.every((x) => x === 0 || x > 2 ** -126));
});

test('saved state carries an agent on, in any crowd of the same policy', async () => {
  const policy = await summer(2, { logStd: 0 });
  const crowd = policy.agents(3, { sample: true, seed: 5 });
  crowd.act(range(6));
  const [all, last] = [crowd.saveState(), crowd.saveState(2)];
  const next = crowd.act(range(6));
  crowd.restoreState(Buffer.concat([Buffer.of(0), all]).subarray(1));
  assert.deepEqual(crowd.act(range(6)), next);
  const alone = policy.agents(1, { sample: true });
  alone.restoreState(last);
  assert.deepEqual(alone.act([4, 5]), next.subarray(4));
});

test('state of another policy or size is refused whole', async () => {
  const crowd = (await summer(1)).agents(2);
  const foreign = (await summer(1, { logStd: 0 })).agents(1).saveState();
  const mixed = Buffer.concat([crowd.saveState(0), foreign]);
  crowd.act([1, 2]);
  assert.throws(() => crowd.restoreState(mixed), failure('MISMATCH', /this policy/));
  assert.throws(() => crowd.restoreState(foreign), failure('MISMATCH', /bytes/));
  assertValues(crowd.act([0, 0]), [1, 2]);
});

test("an agent's draws depend on the seed and its number, not on the crowd's size", async () => {
  const policy = await echo(3, { logStd: 0 });
  const secondDraws = (count, seed) => {
    const crowd = policy.agents(count, { sample: true, seed });
    const zeros = new Float32Array(3 * count);
    const [first, second] = [crowd.act(zeros), crowd.act(zeros)];
    assert.notDeepEqual(first, second);
    crowd.seed(seed);
    assert.deepEqual(crowd.act(zeros), first);
    return second;
  };
  const many = secondDraws(MANY, 7);
  assert.equal(new Set(many).size, many.length);
  for (const count of [1, 2, 41])
    assert.deepEqual(secondDraws(count, 7n), many.slice(0, 3 * count));
  assert.notDeepEqual(secondDraws(MANY, 7 + 2 ** 32), many);
  const unseeded = () => policy.agents(1, { sample: true }).act([0, 0, 0]);
  assert.notDeepEqual(unseeded(), unseeded());

  const pair = policy.agents(2, { sample: true });
  [0, 1].forEach((agent) => pair.seed(9, agent));
  const twins = pair.act(new Float32Array(6));
  assert.deepEqual(twins.slice(0, 3), twins.slice(3));
});

test('draws follow their distributions, independently of each other', async () => {
  const count = 40000;
  const shares = [0.1, 0.6, 0.3];
  const policy = await build((net) => {
    const x = net.input('obs', 3);
    net.action({ continuous: x, logStd: Math.log(2), logits: x });
  });
  const crowd = policy.agents(count, { sample: true, seed: 3 });
  const obs = Float32Array.from({ length: 3 * count }, (_, i) => Math.log(shares[i % 3]));
  const [{ continuous, discrete }, later] = [crowd.act(obs), crowd.act(obs)];
  const z = (draws, agent, i) => (draws[3 * (agent % count) + i] - obs[i]) / 2;
  const assertMean = (expected, spread, of) => {
    const mean = range(count).reduce((sum, agent) => sum + of(agent), 0) / count;
    assert.ok(Math.abs(mean - expected) < (4.5 * spread) / Math.sqrt(count), `${of}: ${mean}`);
  };
  shares.forEach((share, i) => {
    assertMean(share, 0.5, (agent) => discrete[agent] === i);
    assertMean(0, 1, (agent) => z(continuous, agent, i));
    assertMean(1, Math.SQRT2, (agent) => z(continuous, agent, i) ** 2);
    assertMean(0.02275, 0.15, (agent) => z(continuous, agent, i) > 2);
    assertMean(0, 1, (agent) => z(continuous, agent, i) * z(continuous, agent, (i + 1) % 3));
    assertMean(0, 1, (agent) => z(continuous, agent, i) * z(continuous, agent + 1, i));
    assertMean(0, 1, (agent) => z(continuous, agent, i) * z(later.continuous, agent, i));
  });
});

test('wrong counts, agents, seeds and options are named', async () => {
  const policy = await echo(1, { logStd: 0 });
  const crowd = policy.agents(2, { sample: true });
  const mistakes = [
    ...[0, -1, 1.5, '2', NaN, undefined].map((count) => () => policy.agents(count)),
    ...[2, -1, 0.5, null].map((agent) => () => crowd.reset(agent)),
    ...[1.5, NaN, null, '7', undefined].map((seed) => () => crowd.seed(seed)),
    () => policy.agents(1, { sampled: true }),
    () => crowd.actFirst(3, [1, 2, 3]),
    () => crowd.input('other'),
  ];
  for (const mistake of mistakes) assert.throws(mistake, failure('BAD_ARGUMENT'));
  for (const count of [2 ** 20 + 1, 2 ** 32 + 1]) {
    assert.throws(() => policy.agents(count), failure('TOO_LARGE', /1048576 agents/));
  }
  const certain = await echo(1);
  assert.throws(() => certain.agents(1, { sample: true }), failure('UNSUPPORTED', /sample/));
});
