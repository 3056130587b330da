export { alignActions } from './align.js';
export { behaviorAgents } from './behaviors.js';
export { externalBrains, toBrainParameters } from './brains.js';
export { demoToBuffer } from './buffer.js';
export { compareDemonstration } from './compare.js';
export { loadDemonstration } from './load.js';
export type BehaviorAgents = import('./behaviors.js').BehaviorAgents;
export type BehaviorSpec = import('./brains.js').BehaviorSpec;
export type BrainParameters = import('./brains.js').BrainParameters;
export type DemoBuffer = import('./buffer.js').DemoBuffer;
export type Comparison = import('./compare.js').Comparison;
export type Demonstration = import('./load.js').Demonstration;
export type Sensor = import('./structs.js').Sensor;
/** @typedef {import('./behaviors.js').BehaviorAgents} BehaviorAgents */
/** @typedef {import('./brains.js').BehaviorSpec} BehaviorSpec */
/** @typedef {import('./brains.js').BrainParameters} BrainParameters */
/** @typedef {import('./buffer.js').DemoBuffer} DemoBuffer */
/** @typedef {import('./compare.js').Comparison} Comparison */
/** @typedef {import('./load.js').Demonstration} Demonstration */
/** @typedef {import('./structs.js').Sensor} Sensor */
