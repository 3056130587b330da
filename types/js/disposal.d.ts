/** Safari has no Symbol.dispose yet; this is the symbol that compilers put in its place. */
export declare const DISPOSE: symbol;
/**
 * @param {object} owner
 * @param {() => void} release must not refer to `owner`, and may be called twice
 */
export declare function releaseWith(owner: object, release: () => void): () => void;
