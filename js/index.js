export { Agents } from './agents.js';
export { RlwasmError } from './errors.js';
export { loadPolicy } from './load.js';
export { Policy } from './policy.js';

/** @typedef {import('./errors.js').ErrorCode} ErrorCode */
/** @typedef {import('./load.js').LoadOptions} LoadOptions */
/** @typedef {import('./source.js').Source} Source */
/** @typedef {import('./spec.js').Spec} Spec */
/** @typedef {import('./feeder.js').Observation} Observation */
/** @typedef {import('./stepper.js').Action} Action */
/** @typedef {import('./check.js').Finding} Finding */
