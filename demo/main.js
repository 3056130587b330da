import { create, errorNotice, loadingNotice } from './dom.js';

/** @typedef {{ dispose(): void }} Mounted */

const views =
  /** @type {Record<string, () => Promise<{ mount(container: HTMLElement): Promise<Mounted> }>>} */ (
    import.meta.glob('./views/{robots,driving,yours}.js')
  );
const main = /** @type {HTMLElement} */ (document.getElementById('view'));
const tabs = [
  .../** @type {NodeListOf<HTMLAnchorElement>} */ (document.querySelectorAll('.masthead nav a')),
];

/** @type {Mounted | undefined} */
let mounted;

async function showView() {
  const current = tabs.find((tab) => tab.hash === location.hash) ?? tabs[0];
  for (const tab of tabs) tab.ariaCurrent = tab === current ? 'page' : null;
  mounted?.dispose();
  mounted = undefined;

  // Each visit has its own container, so a view that finishes loading too late touches nothing.
  const container = create('div', {}, loadingNotice('Loading').element);
  main.replaceChildren(container);
  try {
    const { mount } = await views[`./views/${current.hash.slice(1)}.js`]();
    if (!container.isConnected) return;
    container.replaceChildren();
    const view = await mount(container);
    if (container.isConnected) mounted = view;
    else view.dispose();
  } catch (error) {
    container.replaceChildren(errorNotice(error));
  }
}

addEventListener('hashchange', showView);
showView();
