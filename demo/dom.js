/**
 * Makes an element. Strings among the children stay text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {(Node | string)[]} children
 */
export function create(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return /** @type {HTMLElementTagNameMap[Tag]} */ (element);
}

/** @param {unknown} error */
export function errorNotice(error) {
  const message = error instanceof Error ? error.message : String(error);
  return create('p', { className: 'error', role: 'alert' }, message);
}

/** @param {string} label */
export function loadingNotice(label) {
  const bar = create('progress', { ariaLabel: label });
  return { bar, element: create('div', { className: 'loading', role: 'status' }, label, bar) };
}
