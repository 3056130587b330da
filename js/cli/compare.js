import { UsageError, numberFlag, wholeFlag } from './command.js';
import { LOAD_OPTIONS, openPolicy } from './load-options.js';

/** @type {import('./command.js').Command} */
export default {
  operands: ['POLICY', 'FILE'],
  details:
    'FILE is an ML-Agents .demo file or a folder of them, whose actions the policy is scored on,\n' +
    'or an .npz file of `observations` and `actions`, which it must reproduce or the exit code is 1.',
  options: {
    ...LOAD_OPTIONS,
    tolerance: { value: 'X', help: '.npz: allow X * max(1, |action|) of error (default 1e-4)' },
    lag: { value: '0|1', help: '.demo: how many steps late its actions are (default: by file)' },
    partial: { help: '.demo: keep the whole steps of a file that is cut off' },
  },
  async run([policyPath, path], flags) {
    const isCases = /\.npz$/i.test(path);
    const misplaced = (isCases ? ['lag', 'partial'] : ['tolerance']).find((name) => name in flags);
    if (misplaced) {
      throw new UsageError(`--${misplaced} applies only to ${isCases ? '.demo' : '.npz'} files.`);
    }
    const lag = /** @type {0 | 1 | undefined} */ (wholeFlag(flags, 'lag', { max: 1 }));
    const tolerance = numberFlag(flags, 'tolerance') ?? 1e-4;
    if (tolerance < 0) throw new UsageError('--tolerance takes a number from 0.');

    const policy = await openPolicy(policyPath, flags);
    if (isCases) {
      const { compareCases } = await import('./compare-cases.js');
      return compareCases(policy, path, tolerance, flags);
    }
    const { compareDemo } = await import('./compare-demo.js');
    return compareDemo(policy, path, lag, flags);
  },
};
