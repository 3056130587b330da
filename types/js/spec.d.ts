declare const KINDS: readonly ['real', 'integer', 'boolean', 'one-hot', 'feature'];
declare const ROLES: readonly ['observation', 'mask', 'unused', 'state'];
export type ImageSpec = {
    height: number;
    width: number;
    /**
     * of one frame
     */
    channels: number;
    frames: number;
    channelsFirst: boolean;
    /**
     * whether the trainer's own observation is uint8
     */
    takesBytes: boolean;
    center: number;
    /**
     * 0 where the file does not say
     */
    divisor: number;
};
export type OutputSpec = {
    name: string;
    shape: number[];
    size: number;
    kind: typeof KINDS[number];
};
export type InputDetails = {
    role: typeof ROLES[number];
    type: 'float32' | 'float64';
    /**
     * what a mask or an unused input holds when it is left out
     */
    fill: number;
    low?: number[];
    high?: number[];
    mean?: number[];
    std?: number[];
    image?: ImageSpec;
};
export type InputSpec = OutputSpec & InputDetails;
export type ActionSpec = {
    /**
     * how many real values an action has
     */
    continuous: number;
    /**
     * how many choices it makes
     */
    discrete: number;
    low?: number[];
    high?: number[];
    /**
     * the number of options for each choice
     */
    branches?: number[];
    names?: string[];
    canSample: boolean;
    /**
     * why there is no action, and which option to set
     */
    problem?: string;
};
export type LayerSpec = {
    op: string;
    function?: string;
    shape: number[];
    parameters: number;
    multiplyAdds: number;
};
export type Spec = {
    inputs: InputSpec[];
    outputs: OutputSpec[];
    /**
     * of all observation inputs, end to end
     */
    observationSize: number;
    /**
     * a name for those
     */
    joinedName?: string;
    action: ActionSpec;
    recurrent: boolean;
    metadata: Record<string, string>;
    layers: LayerSpec[];
    parameters: number;
    /**
     * the math in use
     */
    math: 'exact' | 'fast';
};
/**
 * @param {import('./wasm/instance.js').Instance} runtime
 * @param {number} policy
 * @param {Spec['math']} math
 * @returns {Spec}
 */
export declare function readSpec(runtime: import('./wasm/instance.js').Instance, policy: number, math: Spec['math']): Spec;
export {};
