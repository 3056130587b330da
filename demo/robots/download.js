import physicsUrl from '@mujoco/mujoco/mujoco.wasm?url';
import { loadPhysics } from './physics.js';

/** @import { RobotEnv } from './env.js' */

const ENVS = /** @type {Record<string, () => Promise<{ default: () => Promise<RobotEnv> }>>} */ (
  import.meta.glob(['../envs/{humanoid,ant,halfcheetah,walker2d,hopper,reacher}.js'])
);

/** @param {HTMLProgressElement} bar */
async function downloadPhysics(bar) {
  const response = await fetch(physicsUrl);
  if (!response.ok || !response.body) {
    throw new Error(
      `The physics engine did not download (HTTP ${response.status}). Reload to try again.`,
    );
  }
  // Content-Length would count compressed bytes, whereas the stream gives plain ones.
  bar.max = import.meta.env.PHYSICS_BYTES;
  bar.value = 0;
  const counter = new TransformStream({
    transform(chunk, output) {
      bar.value += chunk.length;
      output.enqueue(chunk);
    },
  });
  return new Uint8Array(await new Response(response.body.pipeThrough(counter)).arrayBuffer());
}

/** Downloads MuJoCo, the first time it is called. @param {HTMLProgressElement} bar */
export const preparePhysics = (bar) => loadPhysics(() => downloadPhysics(bar));

/** @param {string} name */
export const createEnv = async (name) => (await ENVS[`../envs/${name}.js`]()).default();
