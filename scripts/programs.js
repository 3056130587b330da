// The pinned programs that tests and the benchmark run, installed from conda-forge on first use.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { onPath, run } from './commands.js';

const PROGRAMS = {
  node20: { pinned: 'nodejs=20.20.2', program: 'node' },
  node26: { pinned: 'nodejs=26.10.0', program: 'node' },
  deno: { pinned: 'deno=2.8.0', program: 'deno' },
  bun: { pinned: 'bun=1.3.11', program: 'bun' },
  ruff: { pinned: 'ruff=0.16.9', program: 'ruff' },
};

/** The program's path. Without micromamba it is whatever PATH has under `name`, or undefined. */
export function pinnedProgram(name) {
  if (name === `node${parseInt(process.versions.node)}`) return process.execPath;
  const { pinned, program } = PROGRAMS[name];
  const prefix = join(homedir(), '.cache', 'rlwasm', pinned.replace('=', '-'));
  const path = join(prefix, 'bin', program);
  if (existsSync(path)) return path;
  if (!onPath('micromamba')) return onPath(name);
  console.error(`Installing ${pinned} into ${prefix}`);
  const create = ['create', '--yes', '--quiet', '--override-channels', '--channel=conda-forge'];
  run('micromamba', [...create, '--prefix', prefix, pinned], { stdio: ['ignore', 2, 2] });
  return path;
}
