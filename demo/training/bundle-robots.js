// Turns the students that robots.py trained into demo/policies/*.rlw, with named, bounded actions.
//   node demo/training/bundle-robots.js OUT
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createBuilder } from '../../js/build/index.js';
import { ROBOTS } from '../robots/catalog.js';

const [folder] = process.argv.slice(2);
if (!folder) throw new Error('Give the folder that robots.py wrote to.');

for (const { name, title, observationSize } of ROBOTS) {
  const student = JSON.parse(await readFile(join(folder, `${name}.json`), 'utf8')).GaussianPolicy;
  const env = await (await import(`../envs/${name}.js`)).default();
  const net = await createBuilder();

  const {
    mean_1_D: [mean],
    meansq_1_D: [squares],
  } = student.obsnorm.Standardizer;
  const std = Array.from(squares, (square, i) => Math.sqrt(square - mean[i] ** 2));
  let x = net.standardize(net.input('obs', observationSize), { mean, std, epsilon: 1e-6 });
  for (const layer of [...Object.values(student.hidden.FeedforwardNet), student.out]) {
    const {
      W: weights,
      b: [bias],
    } = layer.AffineLayer;
    x = net.dense(x, { weights, bias, activation: layer === student.out ? undefined : 'tanh' });
  }

  const { low, high } = env.actionSpace;
  const [logStd] = student.logstdevs_1_Da;
  net.action({ continuous: x, logStd, low, high, names: env.names('actuator') });
  net.metadata('task', `${title}-v4`);
  net.metadata('training', `DAgger from the ${title}-v2 expert of Berkeley's CS 294-112`);
  await writeFile(new URL(`../policies/${name}.rlw`, import.meta.url), net.finish());
  env.close();
}
