// The pinned Emscripten, which is what makes the committed wasm reproducible byte for byte.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const EMSCRIPTEN_VERSION = '4.0.9';

export const root = fileURLToPath(new URL('..', import.meta.url));
export const toolchainFolder =
  process.env.RLWASM_TOOLCHAIN ?? join(homedir(), '.cache', 'rlwasm', 'toolchain');

/**
 * Installs Emscripten and SIMDe with micromamba unless they are there already.
 * @returns {NodeJS.ProcessEnv | undefined} the environment in which `emcc` runs, or undefined on a
 *   machine with neither Emscripten nor micromamba
 */
export function emscriptenEnvironment() {
  const bin = join(toolchainFolder, 'bin');
  /** @param {string} program */
  const runs = (program) => spawnSync(program, ['--version']).status === 0;
  if (!existsSync(join(bin, 'emcc'))) {
    if (runs('micromamba')) {
      const packages = [`emscripten=${EMSCRIPTEN_VERSION}`, 'simde'];
      const options = ['-y', '-q', '-p', toolchainFolder, '-c', 'conda-forge'];
      execFileSync('micromamba', ['create', ...options, ...packages], { stdio: 'inherit' });
    } else if (!runs('emcc')) {
      return undefined;
    }
  }
  return {
    ...process.env,
    PATH: bin + delimiter + process.env.PATH,
    // The binaryen that comes with this Emscripten is too old for it.
    EM_BINARYEN_ROOT: join(root, 'node_modules', 'binaryen'),
  };
}
