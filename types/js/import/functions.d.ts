export declare const UNARY_KINDS: readonly ['identity', 'relu', 'leaky_relu', 'tanh', 'sigmoid', 'swish', 'elu', 'selu', 'gelu', 'gelu_tanh', 'mish', 'softplus', 'softsign', 'hard_sigmoid', 'hard_swish', 'clip', 'affine', 'abs', 'neg', 'sign', 'floor', 'ceil', 'round', 'trunc', 'sqrt', 'reciprocal', 'exp', 'log', 'sin', 'cos', 'erf'];
/** The activations that a recipe may name: those without parameters. */
export declare const ACTIVATIONS: {
    linear: number;
};
