import { median } from '../race.js';
import { OURS, PEERS, rounded, speedUp } from './figures.js';

const escaped = (text) => text.replace(/[|<>\\*_`[\]]/g, '\\$&').replace(/\p{Cc}/gu, ' ');

/** A table of text cells. Columns with no cell are left out. */
export function table(headings, rows) {
  const filled = headings.map((_, i) => i).filter((i) => rows.some((row) => row[i]));
  const cells = [headings, ...rows].map((row) => filled.map((i) => escaped(row[i] ?? '')));
  const widths = filled.map((_, i) => Math.max(3, ...cells.map((row) => row[i].length)));
  const rule = widths.map((width, i) => (i ? ':' : '-').padStart(width, '-'));
  const padded = (cell, i) => (i ? cell.padStart(widths[i]) : cell.padEnd(widths[i]));
  const lines = cells.toSpliced(1, 0, rule).map((row) => `| ${row.map(padded).join(' | ')} |\n`);
  return lines.join('');
}

function raceTable(results, peak, statistic) {
  const engines = { ...PEERS, native: 'ORT native', ...OURS };
  const row = (result) => {
    const { name, times, errors, agents, multiplyAdds } = result;
    const cell = (engine) => {
      const ratio = engine in OURS && speedUp(result, engine, statistic);
      return (
        times[engine] && rounded(times[engine][statistic]) + (ratio ? ` (${rounded(ratio)}x)` : '')
      );
    };
    const exact = times.exact?.[statistic];
    return [
      name,
      ...Object.keys(engines).map(cell),
      errors.int16?.toExponential(0),
      exact && agents > 1 ? rounded(exact / agents) : '',
      exact && multiplyAdds ? `${Math.round(multiplyAdds / exact / peak / 10)}%` : '',
    ];
  };
  const headings = ['Workload', ...Object.values(engines), 'int16 error', 'per agent', 'of peak'];
  return table(headings, results.map(row));
}

function summary(results, statistic) {
  const ratios = results.map((result) => speedUp(result, 'exact', statistic));
  if (ratios.includes(undefined)) return '';
  const least = Math.min(...ratios);
  const worst = escaped(results[ratios.indexOf(least)].name);
  return `\nLeast ratio ${rounded(least)}x (${worst}), median ${rounded(median(ratios))}x.\n`;
}

/** One table for each suite that a host ran. */
export function hostReport({ version, peak, results }, statistic) {
  const sections = [...new Set(results.map(({ suite }) => suite))].map((name) => {
    const suite = results.filter((result) => result.suite === name);
    const timed = suite.filter(({ failure }) => !failure);
    const failures = suite
      .filter(({ failure }) => failure)
      .map((result) => escaped(`FAILED ${result.name}: ${result.failure}`))
      .map((line) => `\n${line}\n`);
    const figures = timed.length
      ? raceTable(timed, peak, statistic) + summary(timed, statistic)
      : '';
    return `### ${name}\n\n${figures}${failures.join('')}`;
  });
  const legend =
    `Microseconds per call (${statistic}). In brackets, times faster than the fastest wasm or ` +
    `JavaScript peer.\nMeasured float32 peak: ${rounded(peak)} G multiply-adds a second.\n`;
  return [`## ${version}\n`, legend, ...sections].join('\n');
}
