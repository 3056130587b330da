import assert from 'node:assert/strict';
import { test } from 'node:test';

import { loadPolicy } from 'rlwasm';

import { needsShared, readCases, shared } from '../helpers/data.js';
import { range } from '../helpers/small-policies.js';
import { build } from '../helpers/wrapped.js';

const places = (findings) => findings.map(({ input, index, row }) => [input, index, row]);

test('check names what is far from the statistics or the bounds, or not finite', async () => {
  const policy = await build((net) => {
    const parts = [net.input('speed', 2), net.input('height', 1)];
    const x = net.standardize(net.concat(parts), { mean: [0, 10, 100], std: [1, 0.5, 2] });
    net.action({ continuous: net.add(x, net.input('lean', 1, { low: -1, high: 1 })) });
  });
  assert.deepEqual(policy.check({ speed: [5, 12], height: 90, lean: 1.2 }), []);
  const findings = policy.check([
    [0, 10, 100, 0],
    [NaN, 510, -900, 30],
  ]);
  assert.deepEqual(places(findings), [
    ['speed', 0, 1],
    ['speed', 1, 1],
    ['height', 0, 1],
    ['lean', 0, 1],
  ]);
  assert.deepEqual(
    findings.map(({ standardized }) => standardized),
    [undefined, 1000, -500, undefined],
  );
  assert.match(findings[1].message, /speed\[1\] is 510, 1000 standard deviations .* mean of 10/);
  assert.deepEqual(policy.check([0, 10, 100, 0]), []);
});

test('check finds the 13 masses that a newer MuJoCo gives the Humanoid', needsShared, async () => {
  const policy = await loadPolicy(shared('berkeley/Humanoid-v2.pkl'));
  const { inputs } = readCases(shared('berkeley/Humanoid-v2.cases.safetensors')).row(0);
  const [obs] = Object.values(inputs);
  assert.deepEqual(policy.check(obs), []);
  // Each body has ten numbers from index 45 on, and its mass is the last. The world has none.
  const masses = range(13).map((body) => 64 + 10 * body);
  const heavier = obs.map((x, i) => (masses.includes(i) ? (x * 42.116) / 39.646 : x));
  assert.deepEqual(
    policy.check(heavier).map(({ index }) => index),
    masses,
  );
});
