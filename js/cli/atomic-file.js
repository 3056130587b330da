import { rmSync } from 'node:fs';
import { open, realpath, rename, stat } from 'node:fs/promises';
import { RlwasmError, messageOf } from '../errors.js';
import { UsageError } from './command.js';

/** @type {(path: string) => Promise<import('node:fs').Stats | undefined>} */
const statIfThere = (path) => stat(path).catch(() => undefined);

/**
 * @param {string} output
 * @param {(string | undefined)[]} inputs
 */
export async function refuseToOverwrite(output, inputs) {
  const target = await statIfThere(output);
  for (const input of target?.isFile() ? inputs : []) {
    const source = input === undefined ? undefined : await statIfThere(input);
    if (source?.ino === target?.ino && source?.dev === target?.dev) {
      throw new UsageError(
        `Writing ${output} would destroy the input ${input}. Choose another name.`,
      );
    }
  }
}

/**
 * Lets `fill` write a file that takes the place of `path` only once it is whole. It is opened
 * first, so that a path that cannot be written fails before the work.
 * @template Result
 * @param {string} path
 * @param {(file: import('node:fs/promises').FileHandle) => Promise<Result>} fill
 */
export async function writeAtomically(path, fill) {
  const existing = await statIfThere(path);
  // A device or a pipe is written to, never replaced.
  const inPlace = existing && !existing.isFile();
  const target = existing?.isFile() ? await realpath(path) : path;
  const draft = inPlace ? path : `${target}.${process.pid}.tmp`;
  const file = await open(draft, inPlace ? 'w' : 'wx', existing?.mode).catch((cause) => {
    const reason = messageOf(cause).replace(/, open .*/s, '');
    throw new RlwasmError('BAD_ARGUMENT', `Cannot write ${path} (${reason}).`, { cause });
  });
  if (inPlace) return fill(file).finally(() => file.close());

  const discard = () => rmSync(draft, { force: true });
  /** @param {NodeJS.Signals} signal */
  const discardAndDie = (signal) => {
    // A command that listens too means to finish the file.
    if (process.listenerCount(signal) > 1) return;
    discard();
    process.off(signal, discardAndDie).kill(process.pid, signal);
  };
  process.on('exit', discard).on('SIGINT', discardAndDie).on('SIGTERM', discardAndDie);
  try {
    const result = await fill(file);
    await file.sync();
    await file.close();
    await rename(draft, target);
    return result;
  } finally {
    await file.close();
    discard();
    process.off('exit', discard).off('SIGINT', discardAndDie).off('SIGTERM', discardAndDie);
  }
}
