/** A check cannot run on this machine. That skips it, except in CI, where it fails. */
export class Missing extends Error {}

export function required(path, problem) {
  if (!path) throw new Missing(problem);
  return path;
}
