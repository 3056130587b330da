// Makes weight files and recipes in memory, from seeded random numbers.
import { readFileSync } from 'node:fs';

import { fixture } from './data.js';

export function seededRandom(seed) {
  const next = () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  const whole = (least, most) => least + Math.floor(next() * (most - least + 1));
  const floats = (count, spread = 1) =>
    Float32Array.from({ length: count }, () => (2 * next() - 1) * spread);
  return { whole, floats, pick: (list) => list[whole(0, list.length - 1)] };
}

/** Safetensors bytes for `{ name: { shape, data } }`, where data is a Float32Array. */
export function safetensorsOf(variables) {
  let end = 0;
  const entries = Object.entries(variables).map(([name, { shape, data, dtype = 'F32' }]) => [
    name,
    { dtype, shape, data_offsets: [end, (end += data.byteLength)] },
  ]);
  const json = JSON.stringify(Object.fromEntries(entries));
  const escape = (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const header = Buffer.from(json.replace(/[^ -~]/g, escape).replaceAll('/', '\\/'));
  const length = BigUint64Array.of(BigInt(header.length));
  const parts = [length, header, ...Object.values(variables).map(({ data }) => data)];
  return Buffer.concat(
    parts.map((part) => Buffer.from(part.buffer, part.byteOffset, part.byteLength)),
  );
}

/** Adds a layer's variables, and returns them. */
export function addLayer(variables, random, [matrixName, biasName], shape) {
  const size = shape.reduce((a, b) => a * b);
  const width = shape.at(-1);
  variables[matrixName] = { shape, data: random.floats(size, Math.sqrt((4 * width) / size)) };
  variables[biasName] = { shape: [width], data: random.floats(width, 0.3) };
  return [variables[matrixName].data, variables[biasName].data];
}

/** A dense layer in float64. */
export const denseOf = (x, [weights, bias]) =>
  Array.from(bias, (sum, j) =>
    x.reduce((total, value, i) => total + value * weights[i * bias.length + j], sum),
  );

/** A fixture's recipe as an object that can be loaded from any folder. */
export function fixtureRecipe(name, changes = {}) {
  const recipe = JSON.parse(readFileSync(fixture(`recipes/${name}.json`), 'utf8'));
  const paths = ['weights', 'quantiles'].filter((key) => key in recipe);
  for (const key of paths) recipe[key] = fixture(`recipes/${recipe[key]}`);
  return { ...recipe, ...changes };
}
