// Figures that need a process of their own: cold start, memory, allocation, the command, sizes.
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { loadPolicy } from '../../js/index.js';
import { capture, ROOT } from '../../scripts/commands.js';
import { downloadSize, gzipSize, ONNX_PATH } from '../../scripts/sizes.js';
import { nodeProgram } from '../hosts/index.js';
import { trace } from '../models/graph.js';
import { NETWORKS } from '../models/networks.js';
import { writeOnnx } from '../models/onnx.js';
import { randomFloats, uniformSource } from '../models/random.js';
import { median } from '../race.js';
import { rounded } from '../report/figures.js';
import { table } from '../report/markdown.js';

const STARTS = 7;
const ROWS = 1_000_000;

const PEER_FILES = {
  'ORT Web': ['onnxruntime-web/dist', 'ort.wasm.bundle.min.mjs', 'ort-wasm-simd-threaded.wasm'],
  'LiteRT.js': [
    '@litertjs/core',
    'dist/index.js',
    'wasm/litert_wasm_internal.js',
    'wasm/litert_wasm_internal.wasm',
  ],
  'TF.js (core and wasm backend)': [
    '@tensorflow',
    'tfjs-core/dist/tf-core.es2017.min.js',
    'tfjs-backend-wasm/dist/tf-backend-wasm.es2017.min.js',
    'tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm',
  ],
};

const probe = (node, script, ...args) =>
  JSON.parse(capture(node, [`bench/process/${script}.js`, ...args]));

async function writeModel(folder, name) {
  const graph = trace(NETWORKS[name]);
  const [onnx, bundle] = ['onnx', 'rlw'].map((extension) => join(folder, `${name}.${extension}`));
  writeFileSync(onnx, writeOnnx(graph));
  writeFileSync(bundle, (await loadPolicy(onnx)).save());
  return { name, onnx, bundle, size: graph.inputs[0].shape[0] };
}

function coldStarts(node, { name, onnx, bundle, size }) {
  const entrants = [
    { label: 'ORT Web', args: ['ort', onnx], runs: [] },
    { label: 'rlwasm, ONNX', args: ['rlwasm', onnx], runs: [] },
    { label: 'rlwasm, bundle', args: ['rlwasm', bundle], runs: [] },
  ];
  for (let i = 0; i < STARTS; i++) {
    for (const { args, runs } of entrants) runs.push(probe(node, 'cold-start', ...args, size));
  }
  const typical = (runs, key) => median(runs.map((figures) => figures[key]));
  return entrants.map(({ label, runs }) => ({
    label: `${name} (${rounded(statSync(onnx).size / 1e3)} KB): ${label}`,
    'ms to first action': typical(runs, 'total'),
    'times faster': typical(entrants[0].runs, 'total') / typical(runs, 'total'),
    'first call, ms': typical(runs, 'firstCall'),
    'resident MB added': typical(runs, 'megabytes'),
  }));
}

function allocation(node, { name, bundle }) {
  const { collections, heapBytes, wasmBytes } = probe(node, 'allocation', bundle);
  const label = `${name}, with an output array`;
  return { label, collections, 'heap bytes added': heapBytes, 'wasm memory, MB': wasmBytes / 1e6 };
}

function command(node, folder, { name, bundle, size }) {
  const uniform = uniformSource(5);
  const row = () => `${Array.from(randomFloats(uniform, size, -2, 2), (x) => x.toFixed(6))}\n`;
  const input = join(folder, 'observations.csv');
  writeFileSync(
    input,
    Array.from({ length: 1000 }, row)
      .join('')
      .repeat(ROWS / 1000),
  );
  return ['csv', 'npy'].map((format) => {
    const start = performance.now();
    capture(node, ['js/cli/main.js', 'run', bundle, input, '-o', join(folder, `out.${format}`)]);
    return { label: `${name}, csv to ${format}`, seconds: (performance.now() - start) / 1000 };
  });
}

async function downloads() {
  const installed = (...path) => readFileSync(join(ROOT, 'bench/node_modules', ...path));
  const sizes = [
    ['rlwasm', await downloadSize('js/index.js')],
    ['rlwasm with the ONNX importer', await downloadSize(...ONNX_PATH)],
    ...Object.entries(PEER_FILES).map(([peer, [folder, ...files]]) => [
      peer,
      files.reduce((sum, file) => sum + gzipSize(installed(folder, file)), 0),
    ]),
  ];
  return sizes.map(([label, bytes]) => ({ label, 'KB, gzip': bytes / 1000 }));
}

/** Prints a table for each measure, and returns their rows by title. */
export async function measureProcesses(hosts) {
  const tables = {};
  function add(title, rows) {
    tables[title] = rows;
    const cells = rows.map(({ label, ...figures }) => [
      label,
      ...Object.values(figures).map(rounded),
    ]);
    console.log(`### ${title}\n\n${table(['', ...Object.keys(rows[0]).slice(1)], cells)}`);
  }
  const folder = mkdtempSync(join(tmpdir(), 'rlwasm-bench-'));
  try {
    const models = [await writeModel(folder, 'Hopper'), await writeModel(folder, 'Wide MLP')];
    for (const node of (hosts.length ? hosts : ['node']).map(nodeProgram)) {
      console.log(`## Fresh processes of Node ${capture(node, ['--version'])}`);
      const on = (title) => `${title}, ${capture(node, ['--version']).trim()}`;
      add(
        on('Cold start'),
        models.flatMap((model) => coldStarts(node, model)),
      );
      add(on('A million steps'), [allocation(node, models[0])]);
      add(on('`rlwasm run` on a million rows'), command(node, folder, models[0]));
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
  add('Download size', await downloads());
  return tables;
}
