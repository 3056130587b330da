// Policies whose actions can be worked out by eye.
import assert from 'node:assert/strict';

import { RlwasmError } from 'rlwasm';
import { createBuilder } from 'rlwasm/build';

import { build } from './wrapped.js';

export async function bundleOf(describe) {
  const net = await createBuilder();
  describe(net);
  return net.finish();
}

/** Its action is its observation. */
export const echo = (size, options = {}) =>
  build((net) => net.action({ continuous: net.input('obs', size), ...options }));

/** Its action is the sum of its observations since the last reset. */
export const summer = (size, options = {}) =>
  build((net) => {
    const x = net.input('obs', size);
    net.action({ continuous: net.state('sum', size, (sum) => net.add(sum, x)), ...options });
  });

/** The bundle of one dense layer, whose weights are all `1 / inputs`. */
export const averager = (inputs, outputs) =>
  bundleOf((net) => {
    const weights = new Float32Array(inputs * outputs).fill(1 / inputs);
    net.action({ continuous: net.dense(net.input('obs', inputs), { weights }) });
  });

export const range = (length) => Array.from({ length }, (_, i) => i);

export const assertValues = (actual, expected) => assert.deepEqual([...actual], [...expected]);

/** For `assert.throws` and `assert.rejects`. */
export const failure =
  (code, message = /./) =>
  (error) => {
    assert.ok(error instanceof RlwasmError, error);
    assert.match(error.message, message);
    assert.equal(error.code, code);
    return true;
  };
