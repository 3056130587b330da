const RULES = `
:host {
  display: block;
  font-size: 12px;
  font-variant-numeric: tabular-nums;
  --_positive: var(--rlwasm-positive, var(--positive, #f2621f));
  --_negative: var(--rlwasm-negative, var(--negative, #1483e0));
  --_track: var(--rlwasm-track, color-mix(in srgb, currentColor 11%, transparent));
}
:host([hidden]), .row[hidden] { display: none; }
.rows {
  display: grid;
  grid-template-columns: fit-content(36%) auto minmax(40px, 3fr) auto minmax(5ch, auto);
  column-gap: 5px;
}
.with-history {
  grid-template-columns: fit-content(32%) auto minmax(40px, 3fr) auto minmax(5ch, auto) minmax(0, 2fr);
}
.row, .branch { display: grid; grid-column: 1 / -1; grid-template-columns: subgrid; }
.row { grid-template-rows: var(--rlwasm-row-height, 19px); align-items: center; }
.name { overflow: hidden; padding-right: 3px; text-overflow: ellipsis; white-space: nowrap; }
.bound { font-size: 0.85em; opacity: 0.65; }
.name + .bound, .value { text-align: right; }
.track { position: relative; height: 55%; overflow: hidden; border-radius: 3px; background: var(--_track); }
.fill { position: absolute; inset-block: 0; min-width: 1px; background: var(--_positive); }
.negative .fill, .branch .row:not(.chosen) .fill { background: var(--_negative); }
.outside .value { color: var(--rlwasm-outside, #e0245e); font-weight: 700; }
.chosen, .picked { font-weight: 700; }
.heading { display: flex; grid-column: 1 / -1; justify-content: space-between; gap: 8px; padding: 3px 0; }
.heading .name { opacity: 0.7; }
.branch:not(:first-child) { margin-top: 8px; border-top: 1px solid var(--_track); padding-top: 4px; }
svg { width: calc(100% - 4px); height: 65%; margin-left: 4px; overflow: visible; }
polyline { fill: none; stroke: currentColor; opacity: 0.55; stroke-linejoin: round; vector-effect: non-scaling-stroke; }
@media (forced-colors: active) {
  .track { outline: 1px solid; }
  .fill { forced-color-adjust: none; background: Highlight !important; }
}`;

/** @type {CSSStyleSheet | undefined} */
let sheet;

/** A constructed sheet, which a Content Security Policy allows where it forbids a style element. */
export function styleSheet() {
  if (!sheet) {
    sheet = new CSSStyleSheet();
    sheet.replaceSync(RULES);
  }
  return sheet;
}
