import assert from 'node:assert/strict';
import { test } from 'node:test';

import { loadPolicy } from 'rlwasm';

import { assertClose, fixture, readCases } from '../helpers/data.js';
import {
  addLayer,
  denseOf,
  fixtureRecipe,
  safetensorsOf,
  seededRandom,
} from '../helpers/recipes.js';

const [HEIGHT, WIDTH] = [11, 16];
const TABLE = [
  [0, 0],
  [0, -0.5],
  [0, 0.5],
  [1, 0],
  [-0.5, 0],
  [1, -0.5],
  [1, 0.5],
  [-0.5, -0.5],
  [-0.5, 0.5],
];
const clip = (x, low) => Math.max(low, Math.min(x, 1));
const controlsOf = ([forward, steer]) => [clip(forward, 0), clip(-forward, 0), clip(steer, -1)];
const relu = (x) => Math.max(x, 0);
const load = (name, changes) => loadPolicy(fixtureRecipe(name, changes));
const rowsOf = (name) => {
  const cases = readCases(fixture(`recipes/${name}.cases.safetensors`));
  return Array.from({ length: cases.count }, (_, i) => cases.row(i));
};

function convolve({ data, shape }, layer, [channels, kernel, stride], isSame) {
  const size = [0, 1].map((axis) => (isSame ? Math.ceil(shape[axis] / stride[axis]) : 1));
  const [top, left] = size.map((count, axis) =>
    isSame ? Math.max((count - 1) * stride[axis] + kernel[axis] - shape[axis], 0) >> 1 : 0,
  );
  const result = [];
  for (let pixel = 0; pixel < size[0] * size[1]; pixel++) {
    const patch = [];
    for (let tap = 0; tap < kernel[0] * kernel[1]; tap++) {
      const y = Math.floor(pixel / size[1]) * stride[0] + Math.floor(tap / kernel[1]) - top;
      const x = (pixel % size[1]) * stride[1] + (tap % kernel[1]) - left;
      const isInside = y >= 0 && y < shape[0] && x >= 0 && x < shape[1];
      for (let c = 0; c < shape[2]; c++)
        patch.push(isInside ? data[(y * shape[1] + x) * shape[2] + c] : 0);
    }
    result.push(...denseOf(patch, layer).map(relu));
  }
  return { data: result, shape: [...size, channels] };
}

function randomCase(random) {
  const { whole, pick } = random;
  const variables = {};
  const layer = (name, shape) =>
    addLayer(variables, random, [`${name}/weights`, `${name}/biases`], shape);
  const shape = [whole(1, 40), whole(1, 40), whole(1, 7)];
  const obs = random.floats(shape[0] * shape[1] * shape[2] + 7);
  const filters = [];
  let image = { data: obs, shape };
  for (let left = whole(0, 3); left >= 0; left--) {
    const stride = [whole(1, 4), whole(1, 4)];
    const inner = pick([[whole(1, 6), whole(1, 6)], stride.map((step) => 2 * step)]);
    const last = stride.map((step, axis) => Math.max(1, image.shape[axis] - whole(0, step - 1)));
    const filter = [whole(1, 20), left > 0 ? inner : last, stride];
    const name = left > 0 ? `conv${filters.length + 1}` : 'conv_out';
    image = convolve(
      image,
      layer(name, [...filter[1], image.shape[2], filter[0]]),
      filter,
      left > 0,
    );
    filters.push(filter);
  }
  const [name, activation] = pick([
    ['tanh', Math.tanh],
    ['relu', relu],
  ]);
  const hiddens = Array.from({ length: whole(0, 3) }, () => whole(1, 40));
  const metrics = denseOf(obs.slice(-7), layer('metrics_out', [7, 64])).map(activation);
  const last = hiddens.reduce(
    (x, width, i) => denseOf(x, layer(`fc${i + 1}`, [x.length, width])).map(activation),
    [...image.data, ...metrics],
  );
  const output = denseOf(last, layer('fc_out', [last.length, whole(1, 11)]));
  const options = {
    image_shape: shape,
    conv_filters: filters,
    fcnet_hiddens: hiddens,
    fcnet_activation: name,
  };
  return {
    recipe: { model: 'carla', weights: safetensorsOf(variables), ...options },
    obs,
    last,
    output,
  };
}

test('random shapes match a float64 implementation', async () => {
  const random = seededRandom(1);
  for (let i = 0; i < 80; i++) {
    const { recipe, obs, last, output } = randomCase(random);
    const policy = await loadPolicy(recipe);
    const label = JSON.stringify([recipe.image_shape, recipe.conv_filters]);
    assertClose(policy.run({ obs }).last_layer, last, label);
    assertClose(policy.act(obs), output, label);
    policy.dispose();
  }
});

test('discrete actions are rows of the table', async () => {
  const own = TABLE.map((_, i) => [i / 2 - 2, 2 - i / 3]);
  for (const [actions, table] of [
    ['discrete', TABLE],
    [own, own],
  ]) {
    const policy = await load('discrete', { actions });
    assert.deepEqual(policy.spec.action.names, ['throttle', 'brake', 'steer', 'action']);
    for (const { inputs, outputs } of rowsOf('discrete')) {
      const { continuous, discrete } = policy.act(inputs.obs);
      assert.deepEqual([...discrete], [outputs.output.indexOf(Math.max(...outputs.output))]);
      assertClose(continuous, controlsOf(table[discrete[0]]));
    }
  }
});

test('sampled controls go with the sampled index, which follows the softmax', async () => {
  const [{ inputs, outputs }] = rowsOf('discrete');
  const agent = (await load('discrete')).agents(1, { sample: true, seed: 2 });
  const counts = TABLE.map(() => 0);
  for (let i = 0; i < 4000; i++) {
    const { continuous, discrete } = agent.act(inputs.obs);
    assert.deepEqual([...continuous], controlsOf(TABLE[discrete[0]]));
    counts[discrete[0]] += 1 / 4000;
  }
  const odds = Array.from(outputs.output, Math.exp);
  const total = odds.reduce((a, b) => a + b);
  assertClose(
    counts,
    odds.map((odd) => odd / total),
    'shares',
    0.03,
  );
});

test('continuous actions are the means, squashed on request, and can be sampled', async () => {
  const plain = await load('continuous');
  const squashed = await load('continuous', { squash_action_logits: true });
  const rows = rowsOf('continuous');
  for (const { inputs, outputs } of rows) {
    assertClose(plain.act(inputs.obs), controlsOf(outputs.output));
    assertClose(squashed.act(inputs.obs), controlsOf(outputs.output.map((x) => Math.tanh(x / 2))));
  }
  const agent = squashed.agents(1, { sample: true, seed: 4 });
  const steers = Array.from(
    { length: 4000 },
    () => 2 * Math.atanh(agent.act(rows[0].inputs.obs)[2]),
  );
  const [, mean, , logStd] = rows[0].outputs.output;
  const within = steers.filter((steer) => Math.abs(steer - mean) < Math.exp(logStd)).length / 4000;
  assertClose([within], [0.6827], 'the share within one deviation', 0.03);
});

test('the filter may be stored, written in the recipe, or turned off', async () => {
  const [{ inputs, outputs }] = rowsOf('discrete');
  const outputWith = async (filter, obs = inputs.obs) =>
    (await load('discrete', { observation_filter: filter })).run({ obs }).output;
  assertClose(await outputWith(undefined), outputs.output);
  const written = { mean: inputs.obs.map(() => 0.5), std: inputs.obs.map(() => 0.125) };
  const filtered = inputs.obs.map((x) => Math.max(-10, Math.min((x - 0.5) * 8, 10)));
  assertClose(await outputWith(written), await outputWith('NoFilter', filtered));
  await assert.rejects(outputWith({ mean: [0], std: [1] }), /has 1 values.*has 1063/);
  await assert.rejects(
    load('continuous', { observation_filter: 'MeanStdFilter' }),
    /"filter\/mean"/,
  );
});

test('canvas pixels are scaled and stacked, oldest first, and a reset doubles the frame', async () => {
  const [policy, reference] = await Promise.all(
    [1, 2].map(() => load('discrete', { actions: 'raw' })),
  );
  const random = seededRandom(6);
  const frames = [0, 1, 2, 3].map(() =>
    Uint8ClampedArray.from({ length: HEIGHT * WIDTH * 4 }, () => random.whole(0, 255)),
  );
  const flatOf = (...stack) => [
    ...Array.from({ length: HEIGHT * WIDTH }, (_, at) =>
      stack.flatMap((frame) =>
        [...frame.subarray(4 * at, 4 * at + 3)].map((byte) => (byte - 128) / 128),
      ),
    ).flat(),
    ...[0, 0, 0, 1, 0, 2.5, -1],
  ];
  const act = (data) =>
    policy.act({
      image: { data, width: WIDTH, height: HEIGHT },
      command: 3,
      speed: 2.5,
      distance: -1,
    });
  assert.deepEqual(act(frames[0]), reference.act(flatOf(frames[0], frames[0])));
  assert.deepEqual(act(frames[1]), reference.act(flatOf(frames[0], frames[1])));
  assert.deepEqual(act(frames[2]), reference.act(flatOf(frames[1], frames[2])));
  policy.reset();
  assert.deepEqual(act(frames[3]), reference.act(flatOf(frames[3], frames[3])));
});

test('filters that do not fit get the sizes at each layer, and those that would', async () => {
  await assert.rejects(load('discrete', { image_shape: [80, 80, 6], conv_filters: undefined }), {
    code: 'BAD_GRAPH',
    message:
      /80x80, 20x20 after conv1, 7x7 after conv2, 4x4 after conv3.*10x10.*heights of 217 to 240/,
  });
  await assert.rejects(
    load('discrete', { image_shape: [13, 16, 6] }),
    /heights of 7 to 12 and widths of 13 to 18/,
  );
});

test('a recipe that differs from its weights is refused', async () => {
  for (const [changes, message] of [
    [{ fcnet_hiddens: [6] }, /hold "fc2\/weights".*"fcnet_hiddens"/],
    [{ fcnet_hiddens: [6, 6, 6] }, /no variable "fc3\/weights"/],
    [{ image_shape: [11, 16, 3] }, /"conv1\/weights" has the shape \[4, 3, 6, 4\].*\[4, 3, 3, 4\]/],
    [{ num_outputs: 9 }, /"fc_out\/weights"/],
    [{ actions: 'discrete' }, /4 outputs.*9 rows/],
    [{ framestack: 4 }, /"framestack"/],
    [{ actions: undefined, squash_action_logits: true }, /Set "actions"/],
  ]) {
    await assert.rejects(load('continuous', changes), message);
  }
  await assert.rejects(load('discrete', { actions: 'continuous' }), /9 outputs/);
});
