// The forms that observations and actions take.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runInNewContext } from 'node:vm';

import { assertValues, echo, failure, range, summer } from '../helpers/small-policies.js';
import { build } from '../helpers/wrapped.js';

const badObservation = (message) => failure('BAD_OBSERVATION', message);

for (const size of [3, 100]) {
  test(`${size} numbers may come in any kind of array`, async () => {
    const policy = await echo(size);
    const values = range(size);
    const padded = [9, ...values, 9];
    const forms = [
      values,
      values.map(BigInt),
      BigInt64Array.from(values, BigInt),
      ...[Float32Array, Float64Array, Int32Array, Uint8Array].flatMap((Type) => [
        Type.from(values),
        Type.from(padded).subarray(1, -1),
      ]),
      Buffer.from(padded).subarray(1, -1),
      runInNewContext('Float32Array.from(values)', { values }),
    ];
    for (const obs of forms.flatMap((form) => [form, { obs: form }])) {
      policy.act(new Float32Array(size).fill(7));
      assert.deepEqual(policy.act(obs), Float32Array.from(values));
    }
  });
}

test('numbers round to the nearest float32, and booleans count as 0 and 1', async () => {
  const action = (await echo(4)).act([0.1, 2n ** 24n + 1n, true, false]);
  assertValues(action, [Math.fround(0.1), 2 ** 24, 1, 0]);
});

test('several rows may be flat or nested, and their number may change', async () => {
  const policy = await echo(2);
  for (const rows of [3, 1, 100, 2, 100, 100]) {
    const flat = range(2 * rows).map((x) => x + rows);
    const nested = range(rows).map((row) => flat.slice(2 * row, 2 * row + 2));
    for (const obs of [
      flat,
      Float32Array.from(flat),
      nested,
      nested.map((x) => new Int32Array(x)),
    ]) {
      assertValues(policy.act(obs), flat);
      assertValues(policy.run({ obs }).continuous, flat);
    }
  }
});

test('a wrong length names both sizes, and a wrong value its place', async () => {
  const policy = await echo(3);
  const refused = [
    [[1, 2], /"obs" takes 3 values, but got 2/],
    [new Float32Array(4), /takes 3 values, but got 4/],
    [[], /takes 3 values, but got 0/],
    [undefined, /but got undefined/],
    [null, /but got null/],
    ['123', /but got string/],
    [[1, '2', 3], /"2" at index 1/],
    [[1, 2, null], /null at index 2/],
    [[[1, 2, 3], [4]], /Row 1 .* has 1 values, but row 0 has 3/],
    [[1, NaN, 3], /"obs" is NaN at index 1/],
    [[1, 2, -1e39], /"obs" is -Infinity at index 2/],
    [{}, /Missing input "obs"/],
    [{ ops: [1, 2, 3] }, /no input "ops". The inputs are "obs"/],
  ];
  for (const [obs, message] of refused) {
    assert.throws(() => policy.act(obs), badObservation(message));
    assertValues(policy.act([4, 5, 6]), [4, 5, 6]);
  }
  assert.throws(() => policy.agents(2).act([1, 2, 3]), badObservation(/6 values.* but got 3/));
});

test('the caller owns each action, or gives the array for it', async () => {
  const policy = await echo(2);
  const first = policy.act([1, 2]);
  policy.act([3, 4]);
  assertValues(first, [1, 2]);
  for (const out of [new Float32Array(2), new Float64Array(2), [0, 0]]) {
    assert.equal(policy.act([5, 6], out), out);
    assertValues(out, [5, 6]);
  }
  const whole = new Float32Array(4);
  policy.act([7, 8], whole.subarray(1, 3));
  assertValues(whole, [0, 7, 8, 0]);
});

test('a wrong output array is refused before the step', async () => {
  const policy = await summer(2);
  assert.throws(() => policy.act([1, 2], [0]), failure('BAD_ARGUMENT', /has 1 .* have 2/));
  assert.throws(() => policy.act([1, 2], new Int32Array(2)), failure('BAD_ARGUMENT', /Float32/));
  assertValues(policy.act([1, 2]), [1, 2]);
});

test('names reach their inputs in any order, and a flat row follows the declared one', async () => {
  const names = ['b', 'a', '10', '2'];
  const policy = await build((net) =>
    net.action({ continuous: net.concat(names.map((name) => net.input(name, 1))) }),
  );
  assertValues(policy.act({ b: 1, a: 2, 10: 3, 2: 4 }), [1, 2, 3, 4]);
  assertValues(policy.act({ 2: [8], a: [6], 10: [7], b: [5] }), [5, 6, 7, 8]);
  assertValues(policy.act(range(8)), range(8));
  assertValues(policy.act({ b: [0, 4], a: [1, 5], 10: [2, 6], 2: [3, 7] }), range(8));
  assert.throws(() => policy.act({ b: 1, a: 2, 2: 4 }), badObservation(/Missing input "10"/));
  assert.throws(() => policy.act({ b: [1, 1], a: 2, 10: 3, 2: 4 }), badObservation(/but got 1/));
});

test('a mixed action comes decoded, clipped and named', async () => {
  const names = ['steer', 'brake', 'gear'];
  const policy = await build((net) => {
    const x = net.input('obs', 2);
    net.action({ continuous: x, low: -1, high: 1, logits: x, names });
  });
  const expected = { continuous: Float32Array.of(-1, 0.5), discrete: Int32Array.of(1) };
  assert.deepEqual(policy.act([-3, 0.5]), expected);
  const out = { continuous: new Float32Array(2), discrete: new Int32Array(1) };
  assert.equal(policy.act([-3, 0.5], out), out);
  assert.deepEqual(out, expected);
  assert.throws(() => policy.act([0, 0], [0, 0, 0]), failure('BAD_ARGUMENT', /continuous, disc/));
  assert.deepEqual(policy.spec.action.names, names);
});

test('the largest of negative logits wins, and the first of equals, at any width', async () => {
  for (let width = 1; width <= 9; width++) {
    const policy = await build((net) => net.action({ logits: net.input('obs', width) }));
    const peaks = range(width).map((best) => range(width).map((i) => (i === best ? -2 : -3)));
    const ties = range(width).map((best) => range(width).map((i) => (i >= best ? -2 : -3)));
    assert.deepEqual(
      policy.act([...peaks, ...ties]),
      Int32Array.from([...range(width), ...range(width)]),
    );
  }
});

test('a mask binds only the call that gives it', async () => {
  const policy = await build((net) => {
    const x = net.input('obs', 3);
    net.action({ logits: net.where(net.input('mask', 3, { mask: true }), x, -1e30) });
  });
  const obs = Float32Array.of(-1, -3, -2);
  for (const plain of [obs, { obs }, { obs, mask: undefined }, obs]) {
    assertValues(policy.act({ obs, mask: [false, true, true] }), [2]);
    assertValues(policy.act(plain), [0]);
    assert.throws(() => policy.act({ mask: [0, 1, 0], obs: [1] }), badObservation());
    assertValues(policy.act(plain), [0]);
  }
  assert.throws(() => policy.act({ obs, mask: [1, 2, 1] }), badObservation(/index 1.* 0 or 1/));
});

test('a one-hot input takes its index, and an integer input no fraction', async () => {
  const policy = await build((net) => {
    const count = net.oneHot(net.input('count', 1, { kind: 'integer' }), 2);
    const side = net.input('side', 3, { kind: 'one-hot' });
    net.action({ continuous: net.concat([net.flatten(count), side]) });
  });
  assertValues(policy.act({ count: [1, 0], side: [2, 1] }), [0, 1, 0, 0, 1, 1, 0, 0, 1, 0]);
  assert.throws(() => policy.act({ count: 0, side: 3 }), badObservation(/0 to 2, but got 3/));
  assert.throws(() => policy.act({ count: 0.5, side: 0 }), badObservation(/whole number/));
  assert.throws(() => policy.act({ count: 2, side: 0 }), failure('NUMERIC', /out of range/));
});

test('act remembers until a reset, and run remembers nothing', async () => {
  const policy = await summer(1);
  policy.act([2]);
  assertValues(policy.run({ obs: [1], sum: [10] }).continuous, [11]);
  assert.throws(() => policy.run({ obs: [1] }), badObservation(/Missing input "sum"/));
  assert.throws(() => policy.act([1, 1]), badObservation(/agents\(2\)/));
  assertValues(policy.act([3]), [5]);
  policy.reset();
  assertValues(policy.act([3]), [3]);
});
