export { Agents } from './agents.js';
export { RlwasmError } from './errors.js';
export { loadPolicy } from './load.js';
export { Policy } from './policy.js';
export type ErrorCode = import('./errors.js').ErrorCode;
export type LoadOptions = import('./load.js').LoadOptions;
export type Source = import('./source.js').Source;
export type Spec = import('./spec.js').Spec;
export type Observation = import('./feeder.js').Observation;
export type Action = import('./stepper.js').Action;
export type Finding = import('./check.js').Finding;
/** @typedef {import('./errors.js').ErrorCode} ErrorCode */
/** @typedef {import('./load.js').LoadOptions} LoadOptions */
/** @typedef {import('./source.js').Source} Source */
/** @typedef {import('./spec.js').Spec} Spec */
/** @typedef {import('./feeder.js').Observation} Observation */
/** @typedef {import('./stepper.js').Action} Action */
/** @typedef {import('./check.js').Finding} Finding */
