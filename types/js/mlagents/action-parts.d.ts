/** @typedef {{ continuous: Float32Array, discrete: Int32Array }} ActionParts */
export type ActionParts = {
    continuous: Float32Array;
    discrete: Int32Array;
};
/**
 * Whatever `act` returned, as both parts; one that the policy lacks is empty.
 * @param {Float32Array | Int32Array | ActionParts} actions
 * @returns {ActionParts}
 */
export declare function actionParts(actions: Float32Array | Int32Array | ActionParts): ActionParts;
