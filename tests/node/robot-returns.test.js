import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { needsShared, shared } from '../helpers/data.js';
import { envUrl, needsDemo, policyUrl } from '../helpers/robots.js';

const COMMAND = fileURLToPath(new URL('../../js/cli/main.js', import.meta.url));

// The mean and std of each Berkeley expert's return over ten episodes of Gymnasium 1.2.3.
const TEACHERS = {
  Hopper: [3723.5, 2.7],
  Walker2d: [5414.2, 36],
  HalfCheetah: [4120.2, 63.4],
  Ant: [4729.8, 72.7],
  Humanoid: [10670.8, 76.2],
  Reacher: [-3.81, 1.57],
};

async function meanReturn(policy, name) {
  const env = fileURLToPath(envUrl(name));
  const command = [COMMAND, 'eval', policy, '--env', env, '--episodes', '10', '--json'];
  const { stdout } = await promisify(execFile)(process.execPath, command);
  return JSON.parse(stdout).meanReturn;
}

for (const [title, [mean, std]] of Object.entries(TEACHERS)) {
  const name = title.toLowerCase();

  test(
    `the ${title} expert scores as in Gymnasium`,
    { skip: needsDemo.skip || needsShared.skip },
    async () => {
      const score = await meanReturn(shared(`berkeley/${title}-v2.pkl`), name);
      assert.ok(Math.abs(score - mean) <= std, `${score} is outside ${mean} ± ${std}`);
    },
  );

  test(`our ${title} policy is within 10% of its teacher`, needsDemo, async () => {
    const score = await meanReturn(fileURLToPath(policyUrl(name)), name);
    assert.ok(score >= mean - 0.1 * Math.abs(mean), `${score} against ${mean}`);
  });
}
