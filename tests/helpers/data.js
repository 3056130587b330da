import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const pathTo = (relative) => fileURLToPath(new URL(relative, import.meta.url));

/** A path in the reference data, which lies beside the repository where it is present. */
export const shared = (path = '') => pathTo('../../../shared/data/') + path;
export const needsShared = {
  skip: !existsSync(shared()) && 'the reference data is not beside the repository',
};
export const fixture = (path) => pathTo('../fixtures/') + path;

const ARRAYS = {
  F32: Float32Array,
  F64: Float64Array,
  I8: Int8Array,
  I16: Int16Array,
  I32: Int32Array,
  I64: BigInt64Array,
  U8: Uint8Array,
  BOOL: Uint8Array,
};

/** Reads a .cases.safetensors file: `in/NAME` and `out/NAME`, whose first axis counts cases. */
export function readCases(path) {
  const file = new Uint8Array(readFileSync(path));
  const start = 8 + Number(new DataView(file.buffer).getBigUint64(0, true));
  const header = JSON.parse(new TextDecoder().decode(file.subarray(8, start)));
  const cases = { count: 0, inputs: {}, outputs: {} };
  for (const [key, { dtype, shape, data_offsets: offsets }] of Object.entries(header)) {
    const [, side, name] = /^(in|out)\/(.*)$/s.exec(key) ?? [];
    if (!side) continue;
    const bytes = file.slice(start + offsets[0], start + offsets[1]);
    cases[`${side}puts`][name] = new ARRAYS[dtype](bytes.buffer);
    cases.count = shape[0];
  }
  const rowOf = (arrays, i) =>
    Object.fromEntries(
      Object.entries(arrays).map(([name, array]) => {
        const size = array.length / cases.count;
        return [name, array.subarray(i * size, (i + 1) * size)];
      }),
    );
  return {
    ...cases,
    row: (i) => ({ inputs: rowOf(cases.inputs, i), outputs: rowOf(cases.outputs, i) }),
  };
}

/** Integer arrays must be equal, and floats within `tolerance * max(1, |expected|)`. */
export function assertClose(actual, expected, label = 'values', tolerance = 1e-4) {
  assert.equal(actual?.length, expected.length, `${label}: length`);
  const limit = /Int|Uint/.test(expected.constructor.name) ? 0 : tolerance;
  for (let i = 0; i < expected.length; i++) {
    const [got, wanted] = [Number(actual[i]), Number(expected[i])];
    const isClose =
      Number.isFinite(wanted) && Math.abs(got - wanted) <= limit * Math.max(1, Math.abs(wanted));
    if (!isClose && !Object.is(got, wanted)) assert.fail(`${label}[${i}] is ${got}, not ${wanted}`);
  }
}
