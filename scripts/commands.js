// Running other programs from the project's scripts.
import { spawnSync } from 'node:child_process';
import { existsSync, lstatSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

/** The first of `names` that is on PATH. */
export function onPath(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** Runs a program to its end, with its output on ours, and throws if it fails. */
export function run(program, args, options) {
  const result = spawnSync(program, args, { cwd: ROOT, stdio: 'inherit', ...options });
  if (result.status === 0) return result.stdout;
  const cause = result.error?.message ?? result.signal ?? `exit code ${result.status}`;
  const output = `${result.stdout ?? ''}${result.stderr ?? ''}`;
  throw new Error(`${program} ${args.slice(0, 6).join(' ')} failed: ${cause}\n${output}`.trim());
}

/** Like `run`, but returns what the program printed. */
export function capture(program, args, options) {
  return run(program, args, { stdio: 'pipe', encoding: 'utf8', maxBuffer: 2 ** 28, ...options });
}

/** Installs a folder's locked npm packages, unless the last install is newer than the lock. */
export function installPackages(folder = '.') {
  const cwd = join(ROOT, folder);
  const status = (path) => lstatSync(join(cwd, path), { throwIfNoEntry: false });
  const changed = (path) => status(path)?.mtimeMs ?? 0;
  // `npm ci` would empty the folder that a link points to, which is not ours.
  if (status('node_modules')?.isSymbolicLink()) return;
  if (changed('node_modules/.package-lock.json') >= changed('package-lock.json')) return;
  run('npm', ['ci', '--ignore-scripts', '--loglevel=error'], { cwd, stdio: ['ignore', 2, 2] });
}
