/**
 * Imports a pickled GaussianPolicy.
 * @param {import('../source.js').SourceFile} file
 * @param {import('../load.js').LoadOptions} options
 * @returns {Promise<Uint8Array>} its bundle
 */
export declare function importPickle({ bytes }: import('../source.js').SourceFile, options: import('../load.js').LoadOptions): Promise<Uint8Array>;
