import { openWorkbench } from './workbench.js';
export type SourceFile = import('../source.js').SourceFile;
export type LoadOptions = import('../load.js').LoadOptions;
export type Workbench = Awaited<ReturnType<typeof openWorkbench>>;
/**
 * Imports an ONNX model.
 * @param {SourceFile} file
 * @param {LoadOptions} options
 * @returns {Promise<Uint8Array>} its bundle
 */
export declare function importOnnx(file: SourceFile, options: LoadOptions): Promise<Uint8Array>;
