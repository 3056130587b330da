// What each thread of pool.js runs.
import { RlwasmError } from '../../errors.js';
import { loadPolicy } from '../../index.js';
import { playEpisodes } from './episodes.js';

/**
 * Worker `w` owns episodes w, w + workers and so on. Once it has nothing running it takes the
 * others' too, one at a time, so that all finish at about the same moment.
 * @param {Int32Array} taken how many of each worker's episodes are claimed, in shared memory
 * @param {number} worker
 * @param {number} episodes
 * @returns {(running: number) => number | undefined}
 */
const claimer = (taken, worker, episodes) => (running) => {
  const workers = taken.length;
  for (let turn = 0; turn < (running > 0 ? 1 : workers); turn++) {
    const owner = (worker + turn) % workers;
    if (owner + Atomics.load(taken, owner) * workers >= episodes) continue;
    const episode = owner + Atomics.add(taken, owner, 1) * workers;
    if (episode < episodes) return episode;
  }
  return undefined;
};

/**
 * @param {{ bundle: Uint8Array, math: 'exact' | 'fast', url: string, taken: Int32Array,
 *   plan: import('./episodes.js').Plan, worker: number,
 *   port: import('node:worker_threads').MessagePort }} task
 */
export default async function work({ bundle, math, url, plan, taken, worker, port }) {
  const stop = new AbortController();
  port.on('message', () => stop.abort());
  try {
    await playEpisodes(await loadPolicy(bundle, { math }), url, plan, {
      claim: claimer(taken, worker, plan.episodes),
      listener: (news) => port.postMessage(news),
      signal: stop.signal,
    });
  } catch (error) {
    if (stop.signal.aborted) return;
    if (!(error instanceof RlwasmError)) throw error;
    // A thrown error would lose its class on the way.
    port.postMessage({ error: { code: error.code, message: error.message } });
  } finally {
    // What the environment printed is still on its way, and the pool is about to end the thread.
    for (const stream of [process.stdout, process.stderr]) {
      await new Promise((resolve) => stream.write('', resolve));
    }
  }
}
