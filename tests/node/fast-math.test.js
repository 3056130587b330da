// The fast build is another module, so it runs the reference cases too.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { test } from 'node:test';
import { setFlagsFromString } from 'node:v8';

import { loadPolicy } from 'rlwasm';

import { withCases } from '../helpers/acting.js';
import { assertClose, fixture, needsShared, readCases, shared } from '../helpers/data.js';

if (parseInt(process.versions.node) < 21) setFlagsFromString('--experimental-wasm-relaxed-simd');

async function assertMatches(path, source) {
  const statistics = `${path}.vecnormalize.pkl`;
  const normalizer = existsSync(statistics) ? statistics : undefined;
  const policy = await loadPolicy(source, { math: 'fast', normalizer });
  assert.equal(policy.spec.math, 'fast');
  const cases = readCases(`${path}.cases.safetensors`);
  for (let i = 0; i < cases.count; i++) {
    const { inputs, outputs } = cases.row(i);
    const results = /\.(zip|pkl)$/.test(source)
      ? { action: policy.act(inputs) }
      : policy.run(inputs);
    const names = Object.keys(outputs).filter((name) => name in results);
    assert.notEqual(names.length, 0, `${source} has no output in its cases`);
    for (const name of names) assertClose(results[name], outputs[name], `${source} ${name}`);
  }
  policy.dispose();
}

async function assertAllMatch(folder) {
  const policies = withCases(folder).flatMap((path) =>
    ['onnx', 'zip', 'pkl', 'json'].map((kind) => [path, `${path}.${kind}`]),
  );
  const present = policies.filter(([, source]) => existsSync(source));
  assert.ok(present.length > 20);
  for (const [path, source] of present) await assertMatches(path, source);
}

test("fast math matches the fixtures' cases", () => assertAllMatch(fixture('')));
test('fast math matches the reference cases', needsShared, () => assertAllMatch(shared()));
