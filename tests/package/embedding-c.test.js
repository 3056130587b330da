import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { capture, onPath, ROOT } from '../../scripts/commands.js';
import { emscriptenEnvironment } from '../../scripts/toolchain.js';
import { unlessInstalled } from '../helpers/skip.js';
import { scratchFolder } from './project.js';

const EXAMPLE = join(ROOT, 'examples/c');
const POLICY = join(ROOT, 'examples/cartpole/cartpole.rlw');
const emscripten = emscriptenEnvironment();

const TOOLCHAINS = {
  natively: {
    options: unlessInstalled(emscripten && onPath('cmake'), 'CMake or SIMDe'),
    configure: ['cmake'],
    command: (program) => [program],
  },
  'under Emscripten': {
    options: unlessInstalled(emscripten && onPath('cmake'), 'CMake or Emscripten'),
    configure: ['emcmake', 'cmake'],
    command: (program) => [process.execPath, `${program}.js`],
    env: emscripten,
  },
};

function build({ configure: [program, ...args], env }, source, ...settings) {
  const folder = scratchFolder();
  capture(program, [...args, '-S', source, '-B', folder, ...settings], { env });
  capture('cmake', ['--build', folder, '--parallel', String(availableParallelism())], { env });
  return folder;
}

function assertExampleRuns({ command }, folder) {
  for (const name of ['cartpole', 'cartpole_cpp']) {
    const [program, ...args] = command(join(folder, name));
    assert.equal(capture(program, [...args, POLICY]), '16 of 16 poles stood for 500 steps\n');
    const refusal = spawnSync(program, [...args, join(ROOT, 'LICENSE')], { encoding: 'utf8' });
    assert.equal(refusal.status, 1);
    assert.match(refusal.stderr, /bundle/);
  }
}

for (const [name, toolchain] of Object.entries(TOOLCHAINS)) {
  test(`the C example builds ${name} with add_subdirectory`, toolchain.options, () => {
    assertExampleRuns(toolchain, build(toolchain, EXAMPLE, `-DRLWASM_SOURCE=${ROOT}`));
  });

  test(`the C example builds ${name} with find_package`, toolchain.options, () => {
    const prefix = scratchFolder();
    capture('cmake', ['--install', build(toolchain, ROOT), '--prefix', prefix]);
    const search = [`-DCMAKE_PREFIX_PATH=${prefix}`, `-DCMAKE_FIND_ROOT_PATH=${prefix}`];
    assertExampleRuns(toolchain, build(toolchain, EXAMPLE, ...search));
  });
}
