export { buildQuantileMap } from '../import/buckets.js';
export { createBuilder } from './builder.js';
export { composePolicy } from './compose.js';
export type Builder = import('./builder.js').Builder;
export type Value = import('./graph.js').Value;
/**
 * @typedef {import('./builder.js').Builder} Builder
 * @typedef {import('./graph.js').Value} Value
 */
