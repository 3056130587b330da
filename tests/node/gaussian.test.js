import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { test } from 'node:test';
import { loadPolicy } from '../../js/index.js';
import { assertActs, assertSamples, withCases } from '../helpers/acting.js';
import { fixture, needsShared, shared } from '../helpers/data.js';

const matches = (path) => assertActs(`${path}.pkl`, `${path}.cases.safetensors`);
const pickle = (text) => Buffer.from(text, 'latin1');
const VALID = readFileSync(fixture('gaussian/tanh_protocol2.pkl'));

for (const path of withCases(fixture('gaussian'))) {
  test(`${basename(path)} acts as NumPy does`, () => matches(path));
}

test('the reference experts act as TensorFlow does', needsShared, async () => {
  const paths = withCases(shared('berkeley'));
  assert.ok(paths.length >= 8);
  for (const path of paths) await matches(path);
});

test('samples spread by the stored log deviations', async () => {
  const policy = await loadPolicy(VALID);
  const obs = [0.1, -0.2, 0.3, 0, 1];
  assertSamples(policy, obs, { mean: [...policy.act(obs)], std: [0.1, 0.5, 2] });
  assert.equal(policy.spec.metadata.source, 'GaussianPolicy pickle');
});

for (const [from, to, code, message] of [
  ['nonlin_type', 'nonlin_kind', 'BAD_FILE', /keys 'nonlin_kind', 'GaussianPolicy'/],
  ['GaussianPolicy', 'DiscretePolicy', 'UNSUPPORTED', /type is 'DiscretePolicy'/],
  ['tanh', 'relu', 'UNSUPPORTED', /nonlin_type is 'relu'/],
  ['obsnorm', 'obsmean', 'BAD_FILE', /'GaussianPolicy' must be .* has .*'obsmean'/],
  ['Standardizer', 'NoNormalizer', 'BAD_FILE', /'obsnorm' must be .* has .*'NoNormalizer'/],
  ['meansq_1_D', 'stddev_1_D', 'BAD_FILE', /'meansq_1_D' must be .* has nothing/],
  ['FeedforwardNet', 'ConvolutionNet', 'BAD_FILE', /'hidden' must be .* has .*'ConvolutionNet'/],
  ['AffineLayer', 'LinearLayer', 'BAD_FILE', /'layer_0' must be .* has .*'LinearLayer'/],
  ['\x01\0\0\0W', '\x01\0\0\0w', 'BAD_FILE', /'layer_0\/AffineLayer' must be .* keys 'w', 'b'/],
]) {
  test(`a pickle with ${JSON.stringify(to)} is refused, naming what it holds`, () =>
    assert.rejects(loadPolicy(pickle(VALID.toString('latin1').replace(from, to))), {
      code,
      message,
    }));
}

for (const [name, message] of Object.entries({
  bias_size: /'layer_0\/b' must be an array of shape \[1, 7\].* shape \[1, 4\]/,
  complex: /'layer_0\/W' .* type 'c8'/,
  extra_part: /has a dict with .*'baseline'/,
  not_finite: /'layer_2\/W' holds NaN/,
  weight_rows: /'layer_2\/W' must be a matrix of 7 rows.* shape \[4, 8\]/,
})) {
  test(`the fault ${name} is named`, () =>
    assert.rejects(loadPolicy(fixture(`gaussian/faults/${name}.pkl`)), {
      code: 'BAD_FILE',
      message,
    }));
}

for (const [name, bytes, code, message] of [
  ['a call', pickle('\x80\x02cbuiltins\nexit\n)R.'), 'BAD_FILE', /class 'builtins.exit'/],
  ['a cut-off file', VALID.subarray(0, 900), 'BAD_FILE', /cut off/],
  ['a huge length', pickle(`\x80\x04\x8e${'\xff'.repeat(8)}.`), 'BAD_FILE', /cut off/],
  ['a huge memo index', pickle('\x80\x02Nr\xff\xff\xff\x7f.'), 'BAD_FILE', /damaged/],
  ['deep nesting', pickle(`\x80\x02N${'\x85'.repeat(5e5)}.`), 'BAD_FILE', /list of 1 items/],
  ['millions of values', pickle(`\x80\x02${'}'.repeat(2e6)}.`), 'TOO_LARGE', /steps/],
  ['endless repeats', fixture('gaussian/faults/repeated_layer.pkl'), 'TOO_LARGE', /more numbers/],
  ['out-of-band arrays', pickle('\x80\x05\x97.'), 'UNSUPPORTED', /buffer_callback/],
  ['VecNormalize', fixture('sb3/normalized.vecnormalize.pkl'), 'BAD_FILE', /as its normalizer/],
]) {
  test(`a pickle of ${name} is refused`, () =>
    assert.rejects(loadPolicy(bytes), { code, message }));
}
