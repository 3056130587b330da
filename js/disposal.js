// Wasm memory is freed by `dispose`, by `using`, or in the end when its owner is collected.

/** @type {FinalizationRegistry<() => void>} */
const registry = /* @__PURE__ */ new FinalizationRegistry((release) => release());

/** Safari has no Symbol.dispose yet; this is the symbol that compilers put in its place. */
export const DISPOSE = /** @type {typeof Symbol.dispose} */ (
  Symbol.dispose ?? Symbol.for('Symbol.dispose')
);

/**
 * @param {object} owner
 * @param {() => void} release must not refer to `owner`, and may be called twice
 */
export function releaseWith(owner, release) {
  registry.register(owner, release, owner);
  return () => {
    registry.unregister(owner);
    release();
  };
}
