export type SourceFile = import('../source.js').SourceFile;
export type LoadOptions = import('../load.js').LoadOptions;
/**
 * @param {SourceFile} file
 * @param {LoadOptions} options
 */
export declare function toBundle(file: SourceFile, options: LoadOptions): Promise<Uint8Array<ArrayBufferLike>>;
