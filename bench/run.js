// The benchmark's command. It installs its packages before importing anything that needs them.
import { readdirSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { installPackages } from '../scripts/commands.js';

const HOSTS = ['chromium', 'firefox', 'node20', 'node26'];
const WIDE = ['headline', 'ops', 'features', 'crowds', 'calls', 'loading', 'process'];
const USAGE = `Usage: npm run bench -- [options]

  --host LIST      ${HOSTS.join(', ')}, node (this one) or all; default chromium
  --suite LIST     ${WIDE.join(', ')}, real or wide; default headline
  --models FOLDER  run the suite "real" on the ONNX files under this folder
  --only PATTERN   only the workloads whose name matches, such as 'Loco x 256'
  --engines LIST   of exact, fast, int16, ort, litert, tfjs, js, native; default all
  --seconds N      time for each engine on each workload; default 0.4
  --best           show the best slice, not the median: steadier on a busy machine
  --json FILE      also write every figure as JSON
  --svg FILE       also write a chart of the first host's headline suite`;

function refuse(problem) {
  console.error(`${problem}\n\n${USAGE}`);
  process.exit(2);
}

function readFlags() {
  const text = (fallback) => ({ type: 'string', default: fallback });
  const flag = { type: 'boolean' };
  const choices = { host: text('chromium'), suite: text(), only: text(''), engines: text() };
  const files = { models: text(), json: text(), svg: text() };
  const options = { ...choices, ...files, seconds: text('0.4'), best: flag, help: flag };
  try {
    return parseArgs({ options }).values;
  } catch (error) {
    refuse(error.message);
  }
}

/** The names in a comma-separated list, with each group replaced by its members. */
function chosen(list, groups, others) {
  const names = list.split(',').flatMap((name) => groups[name] ?? name);
  const known = [...Object.values(groups).flat(), ...others];
  for (const name of names) if (!known.includes(name)) refuse(`Unknown name "${name}".`);
  return [...new Set(names)];
}

const flags = readFlags();
if (flags.help) {
  console.log(USAGE);
  process.exit(0);
}
const userPath = (path) => resolve(process.env.INIT_CWD ?? '.', path);
const hosts = chosen(flags.host, { all: HOSTS }, ['node']);
const suites = chosen(flags.suite ?? (flags.models ? 'real' : 'headline'), { wide: WIDE }, [
  'real',
]);
if (flags.models && !suites.includes('real')) suites.push('real');
if (!flags.models && suites.includes('real')) refuse('The suite "real" needs --models.');
if (!(flags.seconds > 0)) refuse('--seconds takes a positive number.');
const allEngines = ['exact', 'fast', 'int16', 'ort', 'litert', 'tfjs', 'js', 'native'];
const engines = chosen(flags.engines ?? 'all', { all: allEngines }, []);
const statistic = flags.best ? 'best' : 'median';

installPackages();
installPackages('bench');
const { runInHost } = await import('./hosts/index.js');
const { peakLoop } = await import('./models/peak.js');
const { chart } = await import('./report/chart.js');
const { hostReport } = await import('./report/markdown.js');

const models = flags.models && userPath(flags.models);
const settings = {
  suites: suites.filter((suite) => suite !== 'process'),
  only: flags.only,
  engines,
  seconds: Number(flags.seconds),
  models,
  modelFiles: models ? readdirSync(models, { recursive: true }).sort() : [],
  peakLoop: peakLoop(),
};
const record = { processor: cpus()[0]?.model, hosts: [] };
console.log(`# ${record.processor}\n`);
for (const name of settings.suites.length ? hosts : []) {
  const host = { name, results: [] };
  await runInHost(name, settings, (message) => {
    if (!message.suite) return Object.assign(host, message);
    host.results.push(message);
    if (process.stderr.isTTY) process.stderr.write(`\r${name}: ${host.results.length} done\r`);
    if (message.failure) process.exitCode = 1;
  });
  record.hosts.push(host);
  console.log(hostReport(host, statistic));
}
if (suites.includes('process')) {
  const { measureProcesses } = await import('./process/index.js');
  record.process = await measureProcesses(hosts.filter((name) => name.startsWith('node')));
}
if (flags.json) writeFileSync(userPath(flags.json), `${JSON.stringify(record, null, 2)}\n`);
if (flags.svg && record.hosts[0])
  writeFileSync(userPath(flags.svg), chart(record.hosts[0], statistic));
