import { Layers } from './layers.js';
import type { Numbers, Operand, Value } from './graph.js';
export type InputOptions = {
    kind?: typeof KINDS[number];
    /**
     * the input may be left out, and is then all ones
     */
    mask?: boolean;
    /**
     * with `high`, the declared space
     */
    low?: Numbers;
    high?: Numbers;
    /**
     * lets an input of
     * `[height, width, channels]` take pixels, as `(byte - center) / divisor`
     */
    image?: {
        divisor: number;
        center?: number;
        frames?: number;
    };
};
export type ActionOptions = {
    /**
     * the mean
     */
    continuous?: Value;
    /**
     * lets agents sample around the mean
     */
    logStd?: Operand;
    /**
     * applies tanh, after any sampling
     */
    squash?: boolean;
    /**
     * with `high`, the bounds that continuous actions are clipped to
     */
    low?: Numbers;
    high?: Numbers;
    /**
     * one for each discrete action
     */
    logits?: Value | readonly Value[];
    /**
     * of the continuous actions, then of the discrete ones
     */
    names?: readonly string[];
};
export type RecurrentOptions = {
    inputWeights: Numbers;
    hiddenWeights: Numbers;
    inputBias?: Numbers;
    hiddenBias?: Numbers;
    layout?: 'in-out' | 'out-in';
};
/** @import { Numbers, Operand, Value } from './graph.js' */
/**
 * @typedef {object} InputOptions
 * @property {typeof KINDS[number]} [kind]
 * @property {boolean} [mask] the input may be left out, and is then all ones
 * @property {Numbers} [low] with `high`, the declared space
 * @property {Numbers} [high]
 * @property {{ divisor: number, center?: number, frames?: number }} [image] lets an input of
 *   `[height, width, channels]` take pixels, as `(byte - center) / divisor`
 */
/**
 * @typedef {object} ActionOptions
 * @property {Value} [continuous] the mean
 * @property {Operand} [logStd] lets agents sample around the mean
 * @property {boolean} [squash] applies tanh, after any sampling
 * @property {Numbers} [low] with `high`, the bounds that continuous actions are clipped to
 * @property {Numbers} [high]
 * @property {Value | readonly Value[]} [logits] one for each discrete action
 * @property {readonly string[]} [names] of the continuous actions, then of the discrete ones
 */
/**
 * Gates are in PyTorch's order: input, forget, cell, output for an LSTM; reset, update, new for a GRU.
 * @typedef {object} RecurrentOptions
 * @property {Numbers} inputWeights
 * @property {Numbers} hiddenWeights
 * @property {Numbers} [inputBias]
 * @property {Numbers} [hiddenBias]
 * @property {'in-out' | 'out-in'} [layout]
 */
declare const KINDS: readonly ['real', 'integer', 'boolean', 'one-hot'];
export declare class Builder extends Layers {
    #private;
    /** @type {(name: string, shape: number | readonly number[], options?: InputOptions) => Value} */
    input(name: string, shape: number | readonly number[], options?: {}): Readonly<{
        shape: readonly number[];
        size: number;
    }>;
    /**
     * Recurrent state, which is zero after a reset. `update` maps it to its next value, which is
     * returned.
     * @type {(name: string, shape: number | readonly number[], update: (state: Value) => Value) => Value}
     */
    state(name: string, shape: number | readonly number[], update: (state: Value) => Value): Readonly<{
        shape: readonly number[];
        size: number;
    }>;
    /** @type {(x: Value, options: RecurrentOptions) => Value} */
    lstm(x: Readonly<{
        shape: readonly number[];
        size: number;
    }>, options: RecurrentOptions): Readonly<{
        shape: readonly number[];
        size: number;
    }>;
    /** @type {(x: Value, options: RecurrentOptions) => Value} */
    gru(x: Readonly<{
        shape: readonly number[];
        size: number;
    }>, options: RecurrentOptions): Readonly<{
        shape: readonly number[];
        size: number;
    }>;
    /** @type {(name: string, x: Value, kind?: typeof KINDS[number]) => Value} */
    output(name: string, x: Readonly<{
        shape: readonly number[];
        size: number;
    }>, kind?: "boolean" | "integer" | "one-hot" | "real" | undefined): Readonly<{
        shape: readonly number[];
        size: number;
    }>;
    /** @type {(key: string, text: string) => void} */
    metadata(key: string, text: string): void;
    /** @param {ActionOptions} options */
    action(options: ActionOptions): void;
    /**
     * The bundle, for `loadPolicy` or for a `.rlw` file. Without outputs of its own, a network gets
     * its actions as the outputs `continuous` and `discrete`.
     * @returns {Uint8Array}
     */
    finish(): Uint8Array;
}
/**
 * Starts a network. Shapes are those of one agent.
 * @param {Pick<import('../load.js').LoadOptions, 'module'>} [options]
 */
export declare function createBuilder(options?: Pick<import('../load.js').LoadOptions, 'module'>): Promise<Builder>;
export {};
