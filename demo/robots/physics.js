import createMujoco from '@mujoco/mujoco';

/** @import { MainModule, MjModel } from '@mujoco/mujoco' */

/** @type {Promise<MainModule> | undefined} */
let engine;
/** @type {Map<string, MjModel>} */
const models = new Map();

/**
 * The one MuJoCo instance that every robot shares.
 * @param {() => Promise<Uint8Array>} [download] Fetches its .wasm, if the caller shows progress.
 */
export function loadPhysics(download) {
  engine ??= (async () => createMujoco({ wasmBinary: await download?.() }))().catch((error) => {
    engine = undefined;
    throw error;
  });
  return engine;
}

/**
 * Compiles each body once: a model is constant, so a whole crowd can use the same one.
 * @param {MainModule} mujoco @param {string} xml
 */
export function compileBody(mujoco, xml) {
  const model = models.get(xml) ?? mujoco.MjModel.from_xml_string(xml);
  models.set(xml, model);
  return model;
}
