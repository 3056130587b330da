import { create } from '../dom.js';
import markup from './live.html?raw';
import './live.css';

/**
 * The elements of live.html, by their `data-part`.
 * @typedef {Record<'canvas' | 'observations', HTMLCanvasElement>
 *   & Record<'policyTime' | 'physicsTime' | 'steps' | 'distance' | 'total', HTMLOutputElement>
 *   & Record<'pause' | 'step' | 'reset', HTMLButtonElement>
 *   & Record<'speed' | 'mode', HTMLSelectElement>
 *   & Record<'seed' | 'size', HTMLInputElement>
 *   & Record<'top' | 'aside' | 'fell' | 'batch' | 'sizeText' | 'network', HTMLElement>
 *   & Record<'caption' | 'lastReturn' | 'actionPlot' | 'rewardPlot', HTMLElement>
 *   & { root: HTMLElement, tether: SVGElement, settings: HTMLFormElement,
 *       bars: HTMLElement & { spec: object, push(action: Float32Array): void } }} Parts
 */

/** @param {HTMLElement} container */
export function addParts(container) {
  const root = create('div', { className: 'live-frame', innerHTML: markup });
  container.append(root);
  const named = [...root.querySelectorAll('[data-part]')].map((part) => [
    part.getAttribute('data-part'),
    part,
  ]);
  return /** @type {Parts} */ ({ root, ...Object.fromEntries(named) });
}
