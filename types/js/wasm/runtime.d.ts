import { Instance } from './instance.js';
/** The runtime for exact math. */
export declare const runtimeNow: () => Instance;
/** The runtime for fast math, or undefined on a host without relaxed SIMD. */
export declare function fastRuntime(): Promise<Instance | undefined>;
