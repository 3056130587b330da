// Times the command as a user runs it: a million rows in each format, then two workers against one.
//   node bench/cli.js [ROWS]
import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { float32Text } from '../js/cli/action-writers.js';
import { bytesOf, npyHeader } from '../js/cli/npy-write.js';

const inProject = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const POLICY = inProject('examples/cartpole/cartpole.rlw');
const ROWS = Number(process.argv[2] ?? 1e6);
const folder = mkdtempSync(join(tmpdir(), 'rlwasm-bench-'));

/** The best of three runs, from starting Node to its exit. */
function time(...args) {
  let [seconds, printed] = [Infinity, ''];
  for (let run = 0; run < 3; run++) {
    const start = performance.now();
    printed = String(execFileSync(process.execPath, [inProject('js/cli/main.js'), ...args]));
    seconds = Math.min(seconds, (performance.now() - start) / 1000);
  }
  return { seconds, printed };
}

function timeFormats() {
  const numbers = new Float32Array(4 * ROWS).map((_, i) => 0.2 * Math.sin(i));
  const file = (format) => join(folder, `observations.${format}`);
  writeFileSync(file('npy'), Buffer.concat([npyHeader('<f4', [ROWS, 4]), bytesOf(numbers)]));
  for (let first = 0; first < ROWS; first += 10_000) {
    const rows = Array.from({ length: Math.min(10_000, ROWS - first) }, (_, i) =>
      Array.from(numbers.subarray(4 * (first + i), 4 * (first + i + 1)), float32Text),
    );
    appendFileSync(file('csv'), `${rows.join('\n')}\n`);
    appendFileSync(file('jsonl'), `[${rows.join(']\n[')}]\n`);
  }
  for (const format of ['csv', 'jsonl', 'npy']) {
    const { seconds } = time('run', POLICY, file(format), '-o', join(folder, `actions.${format}`));
    const megabytes = (statSync(file(format)).size / 1e6).toFixed(0);
    console.log(`run, ${ROWS} rows of ${format} (${megabytes} MB): ${seconds.toFixed(2)} s`);
  }
}

function timeWorkers() {
  const args = ['eval', POLICY, '--env', inProject('bench/slow-env.js'), '--episodes', '40'];
  const [one, two] = ['1', '2'].map((workers) => time(...args, '--workers', workers, '--json'));
  if (one.printed !== two.printed) throw new Error('The results of one and two workers differ.');
  console.log(
    `eval of a slow environment: ${one.seconds.toFixed(2)} s with one worker, ` +
      `${two.seconds.toFixed(2)} s with two (${(one.seconds / two.seconds).toFixed(2)}x)`,
  );
  const { seconds, printed } = time('eval', POLICY, '--env', 'cartpole', '-n', '2000', '--json');
  console.log(`eval of CartPole, ${JSON.parse(printed).steps} steps: ${seconds.toFixed(2)} s`);
}

try {
  timeFormats();
  timeWorkers();
} finally {
  rmSync(folder, { recursive: true });
}
