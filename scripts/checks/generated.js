// Committed files that a script writes must be what that script writes today.
import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, run } from '../commands.js';
import { emscriptenEnvironment } from '../toolchain.js';
import { required } from './missing.js';

function filesUnder(folder) {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true }) : [];
  const files = names.filter((name) => statSync(join(folder, name)).isFile());
  return new Map(files.map((name) => [name, readFileSync(join(folder, name))]));
}

/** Runs `script` with a new output folder as its last argument, and compares that to `folder`. */
function assertFresh(folder, script, command) {
  const rebuilt = join(ROOT, 'build', 'fresh', folder);
  rmSync(rebuilt, { recursive: true, force: true });
  run(process.execPath, [...script, rebuilt]);
  const [kept, fresh] = [filesUnder(join(ROOT, folder)), filesUnder(rebuilt)];
  const names = [...new Set([...kept.keys(), ...fresh.keys()])];
  const stale = names.filter((name) => !kept.has(name) || !fresh.get(name)?.equals(kept.get(name)));
  if (stale.length > 0) {
    throw new Error(`Run \`${command}\`: ${folder} is out of date.\n${stale.join('\n')}`);
  }
  console.log(`All ${names.length} files of ${folder} match their sources byte for byte.`);
}

export function checkWasm() {
  const problem = 'Neither Emscripten nor micromamba is here, so the committed wasm is tested.';
  required(emscriptenEnvironment(), problem);
  assertFresh('web/dist', ['scripts/build-wasm.js', '--out'], 'npm run wasm');
}

export const checkTypes = () => assertFresh('types', ['scripts/types.js'], 'npm run types');
