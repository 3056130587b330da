import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { test } from 'node:test';
import { loadPolicy } from '../../js/index.js';
import { compareDemonstration, loadDemonstration } from '../../js/mlagents/index.js';
import { assertClose, fixture } from '../helpers/data.js';

const expected = JSON.parse(await readFile(fixture('demo/expected.json'), 'utf8'));
const hybrid = await loadPolicy(fixture('demo/hybrid.onnx'));
const joined = await loadPolicy(fixture('demo/joined.onnx'));
const load = (name) => loadDemonstration(fixture(`demo/${name}`));

for (const [name, { scores }] of Object.entries(expected).filter(([, { scores }]) => scores)) {
  test(`the scores on ${name} are NumPy's`, async () => {
    const { compared, continuous, warnings } = compareDemonstration(joined, await load(name));
    assert.deepEqual([compared, warnings], [scores.compared, []]);
    for (const key of Object.keys(continuous[0])) {
      assertClose(
        continuous.map((score) => score[key]),
        scores[key],
        key,
        1e-5,
      );
    }
  });
}

for (const [name, lag] of [
  ['hybrid.demo', 1],
  ['hybrid-converted.demo', 0],
]) {
  test(`a policy with memory, masks and a camera reproduces its own ${name}`, async () => {
    const demonstration = await load(name);
    const comparison = compareDemonstration(hybrid, demonstration);
    assert.equal(comparison.lag, lag);
    assert.deepEqual(
      comparison.discrete.map(({ agreement }) => agreement),
      [1, 1],
    );
    assert.ok(comparison.continuous.every(({ rmsError }) => rmsError < 1e-5));
    const wrongLag = compareDemonstration(hybrid, demonstration, { lag: 1 - lag });
    assert.deepEqual(wrongLag.continuous, comparison.otherLag.continuous);
    assert.ok(wrongLag.continuous.every(({ rmsError }) => rmsError > 0.01));
  });
}

test("the actions of each step are PyTorch's, with memory cleared between files", async () => {
  const { policy } = expected['hybrid.demo'];
  const path = fixture('demo/hybrid.demo');
  const { actions, answered, discrete } = compareDemonstration(
    hybrid,
    await loadDemonstration([path, path]),
  );
  assertClose(actions.continuous, [...policy.continuous, ...policy.continuous]);
  assert.deepEqual([...actions.discrete], [...policy.discrete, ...policy.discrete]);
  assert.deepEqual(
    [...answered.keys()].filter((step) => !answered[step]),
    [4, 9, 13, 18, 23, 27],
  );
  assertClose(
    discrete.map((score) => score.baselineAgreement),
    policy.baselineAgreement,
  );
});

test('each file of a folder is read at its own lag', async () => {
  const { lag, compared, continuous } = compareDemonstration(joined, await load('folder'));
  assert.deepEqual([lag, compared], [null, 17]);
  assert.ok(continuous.every(({ rmsError }) => rmsError < 0.15));
});

test('a policy for another task is refused', async () => {
  const demonstration = await load('hybrid.demo');
  assert.throws(() => compareDemonstration(joined, demonstration), { code: 'MISMATCH' });
  assert.throws(() => compareDemonstration(demonstration, joined), { code: 'BAD_ARGUMENT' });
  demonstration.spec.observations[2].shape = [4, 1];
  assert.throws(() => compareDemonstration(hybrid, demonstration), /entity.*\[4, 1\].*\[2, 2\]/);
});
