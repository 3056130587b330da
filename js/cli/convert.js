import { refuseToOverwrite, writeAtomically } from './atomic-file.js';
import { UsageError } from './command.js';
import { describeBriefly } from './describe-policy.js';
import { LOAD_OPTIONS, openPolicy } from './load-options.js';
import { counted, report } from './output.js';

/** @type {import('./command.js').Command} */
export default {
  operands: ['POLICY'],
  details: 'A failure leaves an existing output as it was.',
  options: {
    output: { short: 'o', value: 'FILE', help: 'The bundle to write, such as policy.rlw' },
    ...LOAD_OPTIONS,
  },
  async run([input], flags) {
    const { output } = flags;
    if (!output) throw new UsageError('Name the bundle to write with -o, such as -o policy.rlw.');
    await refuseToOverwrite(output, [input, flags.normalizer]);
    const policy = await openPolicy(input, flags);
    const bundle = policy.save();
    await writeAtomically(output, (file) => file.writeFile(bundle));
    const { parameters, observationSize, action, metadata } = policy.spec;
    const bytes = bundle.length;
    report(flags, { input, output, bytes, parameters, observationSize, action, metadata }, () => [
      `Wrote ${output}: ${counted(bytes, 'byte')}.`,
      ...describeBriefly(policy.spec),
    ]);
  },
};
