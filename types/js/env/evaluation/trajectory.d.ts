/** @import { Actions } from './actions.js' */
/** @import { ObservationBatch } from './observations.js' */
import type { Actions } from './actions.js';
import type { ObservationBatch } from './observations.js';
export type Trajectory = {
    /**
     * by input name
     */
    observations: Record<string, Float64Array | Uint8Array>;
    continuous: Float32Array;
    discrete: Int32Array;
    rewards: Float64Array;
};
export declare class TrajectoryRecorder {
    #private;
    /** @type {number[]} */
    rewards: number[];
    /**
     * @param {ObservationBatch} batch
     * @param {Actions} actions
     * @param {{ continuous: number, discrete: number }} sizes
     * @param {number} row
     */
    add(batch: ObservationBatch, actions: Actions, sizes: {
        continuous: number;
        discrete: number;
    }, row: number): void;
    /** @returns {Trajectory} */
    finish(): Trajectory;
}
