import { openWorkbench } from './workbench.js';

/**
 * Imports a pickled GaussianPolicy.
 * @param {import('../source.js').SourceFile} file
 * @param {import('../load.js').LoadOptions} options
 * @returns {Promise<Uint8Array>} its bundle
 */
export async function importPickle({ bytes }, options) {
  const bench = await openWorkbench('import', options);
  return bench.bundle('import_gaussian', bench.bytes(bytes), bytes.length);
}
