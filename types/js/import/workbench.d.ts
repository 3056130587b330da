import { Instance } from '../wasm/instance.js';
declare const SOURCES: {
    onnx: () => Promise<typeof import("../../web/dist/onnx.js")>;
    import: () => Promise<typeof import("../../web/dist/import.js")>;
    demo: () => Promise<typeof import("../../web/dist/demo.js")>;
};
export declare class Workbench extends Instance {
    #private;
    /** @param {WebAssembly.Module} module */
    constructor(module: WebAssembly.Module);
    /** @param {number} size */
    alloc(size: number): number;
    /**
     * Frees what `alloc` and `bundle` left, for a user that freed none of it. Until the instance is
     * collected the next import takes it over, which saves faulting fresh memory in.
     */
    recycle(): void;
    /**
     * A C string, or NULL for no text.
     * @param {string | null | undefined} text
     */
    text(text: string | null | undefined): number;
    /**
     * A struct or an array of 32-bit words.
     * @param {ArrayLike<number>} words
     */
    words(words: ArrayLike<number>): number;
    /**
     * Calls an export whose last argument is an `rlw_bytes *`, and gives those bytes.
     * @param {string} name
     * @param {...number} args
     */
    bundle(name: string, ...args: number[]): Uint8Array<ArrayBuffer>;
}
/**
 * @param {keyof typeof SOURCES} name
 * @param {{ module?: import('../wasm/instance.js').Precompiled }} [options]
 */
export declare function openWorkbench(name: keyof typeof SOURCES, options?: {
    module?: import('../wasm/instance.js').Precompiled;
}): Promise<Workbench>;
export {};
