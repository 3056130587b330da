import { Graph } from './graph.js';
import type { FunctionName, Numbers, Operand, Value } from './graph.js';
export type LayerOptions = {
    weights: Numbers;
    bias?: Numbers;
    /**
     * `'in-out'`, the default, is that of TensorFlow and JAX:
     * `[in, out]` or `[rows, columns, in, out]`. `'out-in'` is PyTorch's: `[out, in]` or
     * `[out, in, rows, columns]`
     */
    layout?: 'in-out' | 'out-in';
    activation?: FunctionName;
};
export type Pair = number | readonly number[];
export type Window = {
    size: Pair;
    stride?: Pair;
    dilation?: Pair;
    padding?: 'valid' | 'same' | Pair;
};
export declare class Layers extends Graph {
    #private;
    /**
     * A constant of shape `[...window, inputs, outputs]`.
     * @protected
     * @param {Numbers} weights
     * @param {LayerOptions['layout']} layout
     * @param {number} inputs
     * @param {number[]} [window]
     */
    protected weightsOf(weights: Numbers, layout: LayerOptions['layout'], inputs: number, window?: number[]): Readonly<{
        shape: readonly number[];
        size: number;
    }>;
    /**
     * @protected
     * @param {Numbers | undefined} bias
     */
    protected biasId(bias: Numbers | undefined): number;
    /**
     * `clip((x - mean) / (std + epsilon), -clip, clip)`, in float64.
     * @param {Value} x
     * @param {{ mean: Numbers, std: Numbers, epsilon?: number, clip?: number }} options
     */
    standardize(x: Value, options: {
        mean: Numbers;
        std: Numbers;
        epsilon?: number;
        clip?: number;
    }): Readonly<{
        shape: readonly number[];
        size: number;
    }>;
    /**
     * @param {Operand} x
     * @param {{ scale?: Operand, bias?: Operand, epsilon?: number }} [options]
     */
    layerNorm(x: Operand, options?: {
        scale?: Operand;
        bias?: Operand;
        epsilon?: number;
    }): Readonly<{
        shape: readonly number[];
        size: number;
    }>;
    /** @type {(x: Value, options: LayerOptions) => Value} */
    dense(x: Readonly<{
        shape: readonly number[];
        size: number;
    }>, options: LayerOptions): Readonly<{
        shape: readonly number[];
        size: number;
    }>;
    /**
     * Over `[height, width, channels]`. The padding `'same'` is TensorFlow's.
     * @type {(x: Value, options: LayerOptions & Window) => Value}
     */
    conv(x: Readonly<{
        shape: readonly number[];
        size: number;
    }>, options: LayerOptions & Window): Readonly<{
        shape: readonly number[];
        size: number;
    }>;
    /**
     * The stride is the size unless it is given.
     * @type {(name: 'max' | 'mean', x: Value, window: Window) => Value}
     */
    pool(name: "max" | "mean", x: Readonly<{
        shape: readonly number[];
        size: number;
    }>, window: Window): Readonly<{
        shape: readonly number[];
        size: number;
    }>;
}
