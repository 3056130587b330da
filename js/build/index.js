export { buildQuantileMap } from '../import/buckets.js';
export { createBuilder } from './builder.js';
export { composePolicy } from './compose.js';

/**
 * @typedef {import('./builder.js').Builder} Builder
 * @typedef {import('./graph.js').Value} Value
 */
