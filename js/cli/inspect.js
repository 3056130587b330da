import { listFolder } from '../source.js';
import { describeFully } from './describe-policy.js';
import { LOAD_OPTIONS, openPolicy } from './load-options.js';
import { report } from './output.js';

/** @type {import('./command.js').Command} */
export default {
  operands: ['FILE'],
  details: 'FILE is a policy of any kind, an ML-Agents .demo file, or a folder of .demo files.',
  options: {
    partial: { help: 'Keep the whole steps of a .demo file that is cut off' },
    ...LOAD_OPTIONS,
  },
  async run([path], flags) {
    if (/\.demo$/i.test(path) || (await listFolder(path))) {
      const { inspectDemo } = await import('./inspect-demo.js');
      return inspectDemo(path, flags);
    }
    const { spec } = await openPolicy(path, flags);
    report(flags, spec, () => describeFully(spec));
  },
};
