import assert from 'node:assert/strict';
import { test } from 'node:test';
import { orderAxes, orderRows } from '../../js/env/axes.js';

const [FIRST, LAST] = [
  [3, 1, 2],
  [1, 2, 3],
];
const [PLANAR, PACKED] = [
  [1, 2, 3, 4, 5, 6],
  [1, 3, 5, 2, 4, 6],
];
const inputOf = (takesBytes) => ({
  shape: FIRST,
  size: 6,
  image: { channelsFirst: true, takesBytes },
});

test('numbers reach a policy in its own order, and pixels with their channels last', () => {
  for (const [takesBytes, Type, expected] of [
    [false, Float32Array, PLANAR],
    [false, Uint8Array, PACKED],
    [true, Uint8Array, PLANAR],
  ]) {
    for (const [shape, values] of [
      [FIRST, PLANAR],
      [LAST, PACKED],
    ]) {
      const input = inputOf(takesBytes);
      assert.deepEqual(orderAxes(input, shape, Type.from(values)), Type.from(expected));
      const rows = Type.of(...values, ...values);
      orderRows(input, shape, rows);
      assert.deepEqual(rows, Type.of(...expected, ...expected));
    }
  }
});
