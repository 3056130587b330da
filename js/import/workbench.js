// A fresh instance of an importer module. It is dropped after use, so nothing in it is ever freed.
import { adoptModules, compile, Instance, knownModule } from '../wasm/instance.js';

const SOURCES = {
  onnx: () => import('../../web/dist/onnx.js'),
  import: () => import('../../web/dist/import.js'),
  demo: () => import('../../web/dist/demo.js'),
};

export class Workbench extends Instance {
  /**
   * A C string, or NULL for no text.
   * @param {string | null | undefined} text
   */
  text(text) {
    return text == null ? 0 : this.bytes(new TextEncoder().encode(`${text}\0`));
  }

  /**
   * A struct or an array of 32-bit words.
   * @param {ArrayLike<number>} words
   */
  words(words) {
    return this.bytes(Uint32Array.from(words));
  }

  /**
   * Calls an export whose last argument is an `rlw_bytes *`, and gives those bytes.
   * @param {string} name
   * @param {...number} args
   */
  bundle(name, ...args) {
    const result = this.words([0, 0]);
    this.call(name, ...args, result);
    const [pointer, size] = this.readWords(result, 2);
    return new Uint8Array(this.buffer, pointer, size).slice();
  }
}

/**
 * @param {keyof typeof SOURCES} name
 * @param {{ module?: import('../wasm/instance.js').Precompiled }} [options]
 */
export async function openWorkbench(name, options) {
  if (options?.module) adoptModules(options.module);
  return new Workbench(knownModule(name) ?? compile(name, (await SOURCES[name]()).default));
}
