/**
 * @param {import('../source.js').SourceFile & { recipe?: object }} file
 * @param {import('../load.js').LoadOptions} options
 * @returns {Promise<Uint8Array>}
 */
export declare function importRecipe(file: import('../source.js').SourceFile & {
    recipe?: object;
}, options: import('../load.js').LoadOptions): Promise<Uint8Array>;
