// Shows which file plays which part, and lets the visitor choose otherwise.
import { create } from '../dom.js';

/** @import { Item, Selection } from './selection.js' */

/**
 * @param {Selection} selection
 * @param {{ offerNormalizer: boolean, onChange: () => void }} options
 */
export function fileControls(selection, { offerNormalizer, onChange }) {
  /**
   * @param {'policy' | 'normalizer' | 'recording'} role
   * @param {[string, null | undefined][]} extras Choices that are not files.
   */
  function chooser(role, ...extras) {
    /** @type {[string, Item | null | undefined][]} */
    const files = selection.withRole(role).map((item) => [item.path, item]);
    if (!files.length && !(role === 'normalizer' && offerNormalizer)) return [];
    const choices = [...files, ...extras];
    const select = create(
      'select',
      { name: role, ariaLabel: role },
      ...choices.map(([text, item]) =>
        create('option', { selected: item === selection[role] }, text),
      ),
    );
    select.onchange = () => {
      if (role === 'policy') selection.normalizer = undefined;
      Object.assign(selection, { [role]: choices[select.selectedIndex][1] });
      onChange();
    };
    return [create('label', {}, create('span', { className: 'muted' }, role), select)];
  }

  const others = [...selection.withRole('companion'), ...selection.withRole('unknown')];
  const summary = others.length > 2 ? [`${others.length} other files`] : others.map((o) => o.path);
  return [
    ...chooser('policy'),
    ...chooser('normalizer', ['not given', undefined], ['none is needed', null]),
    ...chooser('recording', ['none', undefined]),
    ...summary.map((text) => create('span', { className: 'muted' }, `+ ${text}`)),
  ];
}
