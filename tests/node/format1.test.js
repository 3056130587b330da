// Bundles that format 1 wrote. They are never remade: every later release must open them.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { loadPolicy } from 'rlwasm';

import { assertClose, fixture, readCases } from '../helpers/data.js';
import { BUNDLES, exactHash, EXPECTED_HASH } from '../helpers/hash.js';

const readBundle = (name) => readFileSync(fixture(`format1/${name}`));

for (const name of BUNDLES) {
  for (const math of ['exact', 'fast']) {
    test(`${name}.rlw gives its outputs with ${math} math`, async () => {
      const policy = await loadPolicy(readBundle(`${name}.rlw`), { math });
      const isInt16 = name === 'int16';
      const cases = readCases(fixture(`format1/${isInt16 ? 'mlp' : name}.cases.safetensors`));
      const outputs = policy.run(cases.inputs);
      for (const [output, expected] of Object.entries(cases.outputs)) {
        const actual = outputs[output] ?? policy.act(cases.inputs);
        assertClose(actual, expected, output, isInt16 ? 1e-3 : 1e-5);
      }
    });
  }
}

test('together they use every op', async () => {
  const policies = await Promise.all(BUNDLES.map((name) => loadPolicy(readBundle(`${name}.rlw`))));
  const used = new Set(policies.flatMap(({ spec }) => spec.layers.map(({ op }) => op)));
  const table = readFileSync(new URL('../../src/graph/ops.c', import.meta.url), 'utf8');
  const ops = [...table.matchAll(/\[RLW_OP_\w+\] =\s+\{"(\w+)"/g)].map((match) => match[1]);
  assert.deepEqual(
    ops.filter((op) => !used.has(op)),
    ['input', 'constant', 'reshape'],
    'only the ops that need no work are missing from the layers',
  );
});

test('exact math gives the one hash, alone and in a crowd', async () => {
  assert.equal(await exactHash(loadPolicy, readBundle), EXPECTED_HASH);
});
