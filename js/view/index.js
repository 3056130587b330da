// Importing this defines <rlwasm-actions> wherever there are custom elements.
import { ActionsElement } from './element.js';

/** @typedef {import('./element.js').ViewSpec} ViewSpec */

const TAG = 'rlwasm-actions';

if (globalThis.customElements && !customElements.get(TAG)) {
  customElements.define(TAG, ActionsElement);
}

export { ActionsElement };

/**
 * Adds an action view to the end of a container.
 * @param {ParentNode} container
 * @param {ViewSpec} spec Usually `policy.spec`.
 */
export function showActions(container, spec) {
  const element = /** @type {ActionsElement} */ (document.createElement(TAG));
  element.spec = spec;
  container.append(element);
  return element;
}
