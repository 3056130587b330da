// Unity ML-Agents: recordings, training buffers, brain parameters and several behaviours at once.
export { alignActions } from './align.js';
export { behaviorAgents } from './behaviors.js';
export { externalBrains, toBrainParameters } from './brains.js';
export { demoToBuffer } from './buffer.js';
export { compareDemonstration } from './compare.js';
export { loadDemonstration } from './load.js';

/** @typedef {import('./behaviors.js').BehaviorAgents} BehaviorAgents */
/** @typedef {import('./brains.js').BehaviorSpec} BehaviorSpec */
/** @typedef {import('./brains.js').BrainParameters} BrainParameters */
/** @typedef {import('./buffer.js').DemoBuffer} DemoBuffer */
/** @typedef {import('./compare.js').Comparison} Comparison */
/** @typedef {import('./load.js').Demonstration} Demonstration */
/** @typedef {import('./structs.js').Sensor} Sensor */
