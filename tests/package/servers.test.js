import assert from 'node:assert/strict';
import { join } from 'node:path';
import { before, test } from 'node:test';
import { capture } from '../../scripts/commands.js';
import { pinnedProgram } from '../../scripts/programs.js';
import { EXPECTED_HASH } from '../helpers/hash.js';
import { unlessInstalled } from '../helpers/skip.js';
import { assertSurvey } from './expected.js';
import { createProject, gitUrl } from './project.js';

const HOSTS = [
  ['node20', 'server.js'],
  ['node20', 'server.cjs'],
  ['node26', 'server.js'],
  ['node26', 'server.cjs'],
  ['deno', 'run', '--allow-read', 'server.js'],
  ['bun', 'server.js'],
];
const env = { ...process.env, DENO_NO_UPDATE_CHECK: '1', DO_NOT_TRACK: '1' };
const printed = (cwd, program, ...args) => JSON.parse(capture(program, args, { cwd, env }));

let project;
before(() => {
  project = createProject();
});

for (const [name, ...args] of HOSTS) {
  const program = pinnedProgram(name);
  test(`${name} ${args.join(' ')} gives the exact hash`, unlessInstalled(program, name), () =>
    assertSurvey(project, printed(project, program, ...args)),
  );
}

test('a host that forbids compiling bytes runs a precompiled module', () => {
  const found = printed(project, process.execPath, 'precompiled.js', 'with-module');
  assert.deepEqual(found, { hash: EXPECTED_HASH });
});

test('a host that forbids compiling bytes is told of the module option', () => {
  assert.match(printed(project, process.execPath, 'precompiled.js').error, /\bmodule\b/);
});

const INSTALLS = { 'the tarball': () => project, 'a git URL': () => createProject(gitUrl()) };
for (const [source, install] of Object.entries(INSTALLS)) {
  test(`installed from ${source} with scripts off, it converts an expert and acts`, async () => {
    const cwd = install();
    const command = join(cwd, 'node_modules/.bin/rlwasm');
    capture(command, ['convert', 'public/expert.pkl', '-o', 'expert.rlw'], { cwd });
    const script = `
      import { loadPolicy } from 'rlwasm';
      import { actOnce } from './act-once.js';
      console.log(JSON.stringify(actOnce(await loadPolicy('expert.rlw'))));`;
    const found = printed(cwd, process.execPath, 'server.js');
    await assertSurvey(cwd, found);
    const action = printed(cwd, process.execPath, '--input-type=module', '--eval', script);
    assert.deepEqual(action, found.actions['expert.pkl']);
  });
}
