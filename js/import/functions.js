// The names of C's enums in rlwasm/ops.h, in their order.

export const UNARY_KINDS = /** @type {const} */ ([
  'identity',
  'relu',
  'leaky_relu',
  'tanh',
  'sigmoid',
  'swish',
  'elu',
  'selu',
  'gelu',
  'gelu_tanh',
  'mish',
  'softplus',
  'softsign',
  'hard_sigmoid',
  'hard_swish',
  'clip',
  'affine',
  'abs',
  'neg',
  'sign',
  'floor',
  'ceil',
  'round',
  'trunc',
  'sqrt',
  'reciprocal',
  'exp',
  'log',
  'sin',
  'cos',
  'erf',
]);

/** The activations that a recipe may name: those without parameters. */
export const ACTIVATIONS = {
  ...Object.fromEntries(
    /** @type {const} */ (['relu', 'tanh', 'sigmoid', 'swish', 'gelu', 'softplus']).map((name) => [
      name,
      UNARY_KINDS.indexOf(name),
    ]),
  ),
  linear: UNARY_KINDS.indexOf('identity'),
};
