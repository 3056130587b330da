// Real recordings, against what ML-Agents' own loaders make of them.
import assert from 'node:assert/strict';
import { readFile, readdir } from 'node:fs/promises';
import { test } from 'node:test';
import { loadPolicy } from '../../js/index.js';
import { compareDemonstration, demoToBuffer, loadDemonstration } from '../../js/mlagents/index.js';
import { assertClose, needsShared, shared } from '../helpers/data.js';

const total = (values, weight = () => 1) =>
  values.reduce((sum, value, i) => sum + value * weight(i), 0);
const camel = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
const camelKeys = (object) => JSON.parse(JSON.stringify(object).replace(/"\w+":/g, camel));
const assertSum = (actual, expected, label) => assertClose([actual], [expected], label, 1e-6);

function checkSpec({ spec, metadata, files }, want) {
  assert.equal(spec.continuousSize, want.spec.continuous_size);
  assert.deepEqual(spec.discreteBranches, want.spec.discrete_branches);
  assert.equal(spec.observations.length, want.spec.observations.length);
  spec.observations.forEach((sensor, i) =>
    assert.deepEqual(sensor, { ...sensor, ...camelKeys(want.spec.observations[i]) }),
  );
  assert.equal(metadata.numberSteps, want.header_steps);
  if (!want.metadata) return;
  assert.deepEqual(metadata, camelKeys(want.metadata));
  assert.deepEqual(
    [spec.behaviorName, files[0].layout, files[0].trailingBytes],
    [want.brain_name, want.layout, want.trailing_bytes],
  );
}

function checkSteps(found, want) {
  const { steps, spec, observations } = found;
  assert.equal(steps, want.step_count);
  assert.equal(total(found.dones), want.done_count);
  assert.equal(found.dones.at(-1), Number(want.last_step_done));
  assert.equal(total(found.interrupted), want.max_step_count ?? 0);
  assertSum(total(found.rewards), want.reward_sum, 'rewards');
  if ('masked_entries' in want) assert.equal(total(found.actionMasks ?? []), want.masked_entries);
  assert.deepEqual(
    [...found.hasAction.keys()].filter((step) => !found.hasAction[step]),
    want.steps_without_action ?? [],
  );
  spec.observations.forEach(({ size }, i) => {
    assertSum(total(observations[i]), want.obs_sums[i], `sensor ${i}`);
    assertSum(
      total(observations[i], (at) => ((at % size) % 251) + 1),
      want.obs_position_weighted_sums[i],
      `order of sensor ${i}`,
    );
  });
  want.first_steps.forEach(({ action, reward, obs_first8: first }, step) => {
    const row = (column) =>
      column.subarray((step * column.length) / steps, ((step + 1) * column.length) / steps);
    const {
      continuous = [],
      discrete = [],
      vector_actions: legacy = [...continuous, ...discrete],
    } = action;
    assert.deepEqual([...row(found.continuousActions), ...row(found.discreteActions)], legacy);
    assert.equal(found.rewards[step], reward);
    first.forEach((values, i) =>
      assertClose(row(observations[i]).subarray(0, 8), values, `step ${step}`, 1e-6),
    );
  });
}

async function checkBuffers(demonstration, buffers, padding) {
  for (const [length, sums] of Object.entries(buffers)) {
    const { buffer } = await demoToBuffer(demonstration, {
      sequenceLength: Number(length),
      padding,
    });
    const columns = {
      done: buffer.dones,
      reward: buffer.rewards,
      actions: buffer.actions,
      continuous_action: buffer.continuousActions,
      discrete_action: buffer.discreteActions,
      prev_action: buffer.previousActions,
      vector_obs: buffer.vectorObservations,
    };
    buffer.observations.forEach((values, i) => (columns[`obs_${i}`] = values));
    buffer.visualObservations.forEach((values, i) => (columns[`visual_obs${i}`] = values));
    for (const [key, sum] of Object.entries(sums)) {
      const [, name, weighted] = /^(.+?)(_index_weighted)?_sum$/.exec(key) ?? [];
      const found = name ? total(columns[name], (row) => (weighted ? row + 1 : 1)) : buffer[key];
      assertSum(found, sum, `${key} at sequence length ${length}`);
    }
  }
}

test('every recording matches its expected values', needsShared, async (t) => {
  const names = (await readdir(shared('demo'), { recursive: true })).filter((name) =>
    name.endsWith('.expected.json'),
  );
  assert.ok(names.length > 0);
  for (const name of names) {
    await t.test(name, async () => {
      const want = JSON.parse(await readFile(shared(`demo/${name}`), 'utf8'));
      const found = await loadDemonstration(shared(want.file));
      checkSpec(found, want);
      checkSteps(found, want);
      await checkBuffers(found, want.buffers, want.layout === 'flat' ? 'front' : undefined);
      if (!want.seed_era?.buffers) return;
      await checkBuffers(found, want.seed_era.buffers, 'front');
      const { brainParameters } = await demoToBuffer(found);
      const { numberVisualObservations, cameraResolutions } = brainParameters;
      const cameras = cameraResolutions.map((camera) => Object.values(camera));
      assert.equal(numberVisualObservations, cameras.length);
      assert.deepEqual(
        { ...brainParameters, cameraResolutions: cameras },
        camelKeys(want.seed_era.brain_parameters),
      );
    });
  }
});

test(
  'Pyramids agrees with its expert on 78% of steps, and on 58% without the lag',
  needsShared,
  async () => {
    const policy = await loadPolicy(shared('onnx/mlagents/Pyramids.onnx'));
    const { lag, discrete, otherLag } = compareDemonstration(
      policy,
      await loadDemonstration(shared('demo/ExpertPyramid.demo')),
    );
    assert.equal(lag, 1);
    assertClose(
      [discrete[0].agreement, otherLag.discrete[0].agreement],
      [0.78, 0.58],
      'agreement',
      0.01,
    );
  },
);
