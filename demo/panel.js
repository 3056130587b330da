import { create } from './dom.js';

/** A titled box. @param {string} title @param {(Node | string)[]} children */
export const panel = (title, ...children) =>
  create('section', { className: 'panel', ariaLabel: title }, create('h2', {}, title), ...children);
