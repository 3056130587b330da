import { ActionsElement } from './element.js';
export type ViewSpec = import('./element.js').ViewSpec;
export { ActionsElement };
/**
 * Adds an action view to the end of a container.
 * @param {ParentNode} container
 * @param {ViewSpec} spec Usually `policy.spec`.
 */
export declare function showActions(container: ParentNode, spec: ViewSpec): ActionsElement;
