/** @typedef {{ continuous: Float32Array, discrete: Int32Array }} ActionParts */

/**
 * Whatever `act` returned, as both parts; one that the policy lacks is empty.
 * @param {Float32Array | Int32Array | ActionParts} actions
 * @returns {ActionParts}
 */
export function actionParts(actions) {
  if (actions instanceof Float32Array) return { continuous: actions, discrete: new Int32Array() };
  if (actions instanceof Int32Array) return { continuous: new Float32Array(), discrete: actions };
  return actions;
}
