// Runs the chosen suites inside one host.
import * as ortWeb from 'onnxruntime-web';
import { prepareLiteRt } from '../engines/litert.js';
import { prepareOrt } from '../engines/ort.js';
import { preparePlain } from '../engines/plain.js';
import { prepareTfjs } from '../engines/tfjs.js';
import { features } from './features.js';
import { loading } from './loading.js';
import { calls, crowds, headline, ops } from './networks.js';
import { real } from './real.js';

const SUITES = { headline, ops, features, crowds, calls, loading, real };

/** Billions of multiply-adds a second from a loop that does nothing else. */
async function measurePeak({ wasm, multiplyAddsPerTurn }) {
  const { instance } = await WebAssembly.instantiate(Uint8Array.from(wasm));
  const turns = 500_000;
  let best = Infinity;
  for (let round = 0; round < 60; round++) {
    const start = performance.now();
    instance.exports.spin(turns, 0.5);
    best = Math.min(best, performance.now() - start);
  }
  return (multiplyAddsPerTurn * turns) / best / 1e6;
}

/**
 * `host` has `start`, one function for each peer that needs starting, `readModel`, `report` for
 * each result, and in Node `loadNative`.
 */
export async function runSuites(settings, host) {
  const wants = (engine) => settings.engines.includes(engine);
  ortWeb.env.wasm.numThreads = 1;
  for (const [name, start] of Object.entries(host.start)) if (wants(name)) await start();
  const runtimes = { ort: ortWeb };
  if (host.loadNative && wants('native')) runtimes.native = await host.loadNative();
  const peers = { litert: prepareLiteRt, tfjs: prepareTfjs, js: preparePlain };
  const ortPeers = Object.entries(runtimes).map(([name, ort]) => [name, (w) => prepareOrt(ort, w)]);
  const context = {
    ...settings,
    wants,
    runtimes,
    peers: { ...Object.fromEntries(ortPeers), ...peers },
    readModel: host.readModel,
  };

  const cases = settings.suites
    .flatMap((suite) => SUITES[suite](settings).map((entry) => ({ suite, ...entry })))
    .filter(({ name }) => new RegExp(settings.only, 'i').test(name));
  // Untimed, so that no engine's shared code is measured before the host has optimized it: many
  // calls of the smallest network for the JavaScript, then the first case for the kernels.
  await headline()[0].measure({ ...context, seconds: 2 * settings.seconds });
  await cases[0]?.measure(context).catch(() => {});
  for (const { suite, name, measure } of cases) {
    const result = await measure(context).catch((error) => ({ failure: String(error) }));
    await host.report({ suite, name, ...result });
  }
  await host.report({ peak: await measurePeak(settings.peakLoop), version: host.version });
}
