// Checks of `act` that the importers of trained checkpoints share.
import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { loadPolicy } from '../../js/index.js';
import { assertClose, readCases } from './data.js';

/** The paths of the policies under `folder` that have cases, without an extension. */
export function withCases(folder) {
  const suffix = '.cases.safetensors';
  return (existsSync(folder) ? readdirSync(folder, { recursive: true }) : [])
    .filter((name) => name.endsWith(suffix))
    .map((name) => `${folder}/${name.slice(0, -suffix.length)}`);
}

/** Replays the cases from the file itself and from its bundle, row by row and as a crowd. */
export async function assertActs(source, casesPath, options) {
  const cases = readCases(casesPath);
  assert.ok(cases.count > 0);
  const imported = await loadPolicy(source, options);
  for (const policy of [imported, await loadPolicy(imported.save())]) {
    for (let i = 0; i < cases.count; i++) {
      const { inputs, outputs } = cases.row(i);
      const action = policy.act(inputs);
      assert.equal(action.constructor, outputs.action.constructor);
      assertClose(action, outputs.action, `case ${i}`);
    }
    if (!policy.spec.recurrent)
      assertClose(policy.act(cases.inputs), cases.outputs.action, 'crowd');
    policy.dispose();
  }
}

/** Compares the mean and deviation of each action over many agents that see the same `obs`. */
export function assertSamples(policy, obs, { mean, std }) {
  const count = 20000;
  const rows = Array.from({ length: count * obs.length }, (_, i) => obs[i % obs.length]);
  const draws = policy.agents(count, { sample: true, seed: 1 }).act(rows);
  assert.equal(draws.length, count * mean.length);
  mean.forEach((expected, column) => {
    const values = Array.from(draws).filter((_, i) => i % mean.length === column);
    const average = values.reduce((sum, x) => sum + x) / count;
    const deviation = Math.sqrt(values.reduce((sum, x) => sum + (x - average) ** 2, 0) / count);
    // Five standard errors of the difference between two such means.
    const tolerance = 0.05 * std[column] + 1e-4;
    assert.ok(Math.abs(average - expected) < tolerance, `mean ${average}, not ${expected}`);
    assert.ok(
      Math.abs(deviation - std[column]) < 2 * tolerance,
      `${deviation}, not ${std[column]}`,
    );
  });
}
