// Every model that has recorded cases gives them, directly and through a saved bundle.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { loadPolicy } from '../../js/index.js';
import { assertClose, fixture, needsShared, readCases, shared } from '../helpers/data.js';

function modelsIn(folder) {
  const names = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.onnx'));
  assert.notEqual(names.length, 0);
  return names.sort().map((name) => [name, join(folder, name)]);
}

function assertOutputs(actual, expected) {
  for (const [name, values] of Object.entries(expected)) {
    assertClose(actual[name], values, name, actual[name] instanceof Int32Array ? 0 : 1e-4);
  }
}

async function checkModel(path) {
  const cases = readCases(path.replace(/\.onnx$/, '.cases.safetensors'));
  const imported = await loadPolicy(path);
  const saved = await loadPolicy(imported.save());
  assert.deepEqual(saved.spec, imported.spec);
  for (const policy of [imported, saved]) {
    for (let i = 0; i < cases.count; i++) {
      const { inputs, outputs } = cases.row(i);
      assertOutputs(policy.run(inputs), outputs);
    }
    // All cases in one call, whatever batch the export was fixed at.
    assertOutputs(policy.run(cases.inputs), cases.outputs);
    policy.dispose();
  }
}

async function checkFolder(t, folder) {
  for (const [name, path] of modelsIn(folder)) await t.test(name, () => checkModel(path));
}

test('our own ONNX models match ONNX Runtime', (t) => checkFolder(t, fixture('onnx')));

test('trained ONNX policies match ONNX Runtime', needsShared, async (t) => {
  await checkFolder(t, shared('onnx'));
  await checkFolder(t, shared('vae'));
});

test("ONNX's conformance cases all match", needsShared, (t) =>
  checkFolder(t, shared('conformance')),
);
