// Everything that the page shows about the chosen files.
import { loadPolicy } from 'rlwasm';
import { create } from '../dom.js';
import { contractPanel, layersPanel } from './facts.js';
import { createFigures } from './figures.js';
import { createKnobs } from './knobs.js';
import { mountPlayground } from './playground.js';
import { readQuantiles } from './quantiles.js';
import { mountStage, recordingScene, robotScenes } from './stage.js';
import { createTakeaway } from './takeaway.js';

/** @import { Selection } from './selection.js' */

/**
 * @param {HTMLElement} container
 * @param {Selection} selection
 * @param {AbortSignal} signal Ends the loading, or frees what was shown.
 */
export async function showReport(container, selection, signal) {
  const { policy: source, normalizer, recording } = selection;
  /** @param {{ dispose(): void }} owned */
  const own = (owned) => {
    if (signal.aborted) owned.dispose();
    signal.throwIfAborted();
    signal.addEventListener('abort', () => owned.dispose());
  };
  if (!source) {
    if (!recording) {
      throw new Error('These files go with a policy. Add the policy itself, or its .json recipe.');
    }
    container.replaceChildren();
    return own(mountStage(container, [recordingScene(recording.file)]));
  }

  const files = selection.companions();
  const started = performance.now();
  const policy = await loadPolicy(source.file, {
    files,
    normalizer: normalizer && normalizer.file,
    action: selection.action,
    signal,
  });
  const loadMilliseconds = performance.now() - started;
  own(policy);
  const isRecipe = /\.json$/i.test(source.path);
  const quantiles = isRecipe ? await readQuantiles(source.file, files) : undefined;
  signal.throwIfAborted();

  const { spec } = policy;
  if (spec.action.problem && !isRecipe)
    selection.actionChoices = spec.outputs.map(({ name }) => name);
  const inputs = createKnobs(spec.inputs, quantiles);
  const bundle = new Blob([policy.save()]);
  const takeaway = createTakeaway(spec, bundle, source.file.name);
  own(takeaway);
  const measured = { bundleBytes: bundle.size, loadMilliseconds };
  const figures = createFigures(policy, structuredClone(inputs.values), measured);
  own(figures);
  container.replaceChildren(figures.element);
  own(
    mountStage(container, [
      ...(recording ? [recordingScene(recording.file, policy)] : []),
      ...robotScenes(policy, source.path),
      { title: 'Sliders', mount: (stage) => mountPlayground(stage, policy, inputs, isRecipe) },
    ]),
  );
  const panels = [contractPanel(spec), layersPanel(spec), takeaway.element];
  container.append(create('div', { className: 'yours-facts' }, ...panels));
}
