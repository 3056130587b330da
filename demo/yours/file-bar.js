// Shows which file plays which part, and lets the visitor choose otherwise.
import { create } from '../dom.js';

/** @import { Item, Role, Selection } from './selection.js' */
/** @typedef {[text: string, value: Item | string | null | undefined]} Choice */

/**
 * @param {Selection} selection
 * @param {{ offerNormalizer: boolean, onChange: () => void }} options
 */
export function fileControls(selection, { offerNormalizer, onChange }) {
  /**
   * @param {'policy' | 'normalizer' | 'recording' | 'action'} name
   * @param {Choice[]} choices
   */
  function chooser(name, choices) {
    const options = choices.map(([text, value]) =>
      create('option', { selected: value === selection[name] }, text),
    );
    const select = create('select', { name, ariaLabel: name }, ...options);
    select.onchange = () => {
      if (name === 'policy') selection.clearOptions();
      Object.assign(selection, { [name]: choices[select.selectedIndex][1] });
      onChange();
    };
    return create('label', {}, create('span', { className: 'muted' }, name), select);
  }

  /** @type {(role: Role) => Choice[]} */
  const files = (role) => selection.withRole(role).map((item) => [item.path, item]);
  const [policies, normalizers, recordings] = [
    files('policy'),
    files('normalizer'),
    files('recording'),
  ];
  /** @type {Choice[]} */
  const actions = selection.actionChoices.map((name) => [name, name]);
  const others = [...files('companion'), ...files('unknown')].map(([path]) => path);
  const summary = others.length > 2 ? [`${others.length} other files`] : others;
  return [
    policies.length ? chooser('policy', policies) : [],
    normalizers.length || offerNormalizer
      ? chooser('normalizer', [...normalizers, ['not given', undefined], ['none is needed', null]])
      : [],
    actions.length ? chooser('action', [['not chosen', undefined], ...actions]) : [],
    recordings.length ? chooser('recording', [...recordings, ['none', undefined]]) : [],
    summary.map((text) => create('span', { className: 'muted' }, `+ ${text}`)),
  ].flat();
}
