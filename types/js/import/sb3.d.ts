export type SourceFile = import('../source.js').SourceFile;
export type LoadOptions = import('../load.js').LoadOptions;
/**
 * Imports a Stable-Baselines3 checkpoint, and names any other kind of zip.
 * @param {SourceFile} file
 * @param {LoadOptions} options
 * @returns {Promise<Uint8Array>} its bundle
 */
export declare function importZip(file: SourceFile, options: LoadOptions): Promise<Uint8Array>;
/**
 * Puts the VecNormalize statistics of `options.normalizer` in front of any policy.
 * @param {Uint8Array} bundle
 * @param {LoadOptions} options
 * @returns {Promise<Uint8Array>}
 */
export declare function addNormalizer(bundle: Uint8Array, options: LoadOptions): Promise<Uint8Array>;
