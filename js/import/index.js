// From any supported file to bundle bytes. Each importer is loaded only when it is needed.
import { RlwasmError } from '../errors.js';
import { kindOf } from './kinds.js';
import { revise } from './revise.js';

/** @typedef {import('../source.js').SourceFile} SourceFile */
/** @typedef {import('../load.js').LoadOptions} LoadOptions */

/** @type {Record<import('./kinds.js').FileKind, (file: SourceFile, options: LoadOptions) => Promise<Uint8Array>>} */
const IMPORTERS = {
  bundle: async (file) => file.bytes,
  onnx: async (file, options) => (await import('./onnx.js')).importOnnx(file, options),
  pickle: async (file, options) => (await import('./pickle.js')).importPickle(file, options),
  recipe: async (file, options) => (await import('./recipe.js')).importRecipe(file, options),
  zip: async (file, options) => (await import('./sb3.js')).importZip(file, options),
};

/**
 * @param {SourceFile} file
 * @param {LoadOptions} options
 */
export async function toBundle(file, options) {
  const kind = file.recipe ? 'recipe' : kindOf(file);
  if (options.state && kind !== 'onnx') {
    throw new RlwasmError(
      'BAD_ARGUMENT',
      'The option "state" is for ONNX files. Other kinds carry their recurrent state with them.',
    );
  }
  let bundle = await IMPORTERS[kind](file, options);
  if (options.normalizer != null && kind !== 'zip') {
    bundle = await (await import('./sb3.js')).addNormalizer(bundle, options);
  }
  return revise(bundle, kind === 'onnx' ? { ...options, action: undefined } : options);
}
