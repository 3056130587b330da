import uPlot from 'uplot';
import 'uplot/dist/uPlot.min.css';
import { themeColor } from './theme.js';

/** A chart of the last few seconds, which scrolls as rows are pushed. */
export class ScrollingPlot {
  #chart;
  #columns;
  #seconds;
  #resizing;
  #stale = true;

  /**
   * @param {HTMLElement} host Sets the size.
   * @param {{ series: uPlot.Series[], seconds: number, limit?: number }} options
   *   With a `limit`, the vertical axis is fixed at plus and minus that.
   */
  constructor(host, { series, seconds, limit }) {
    this.#seconds = seconds;
    this.#columns = Array.from({ length: 1 + series.length }, () => /** @type {number[]} */ ([]));
    /** @type {uPlot.Axis} */
    const axis = {
      stroke: () => themeColor('muted'),
      font: '10px system-ui, sans-serif',
      grid: { stroke: () => themeColor('inset'), width: 1 },
      ticks: { show: false },
      gap: 3,
    };
    /** @type {uPlot.Options} */
    const options = {
      width: host.clientWidth,
      height: host.clientHeight,
      padding: [6, 4, 0, 0],
      pxAlign: false,
      legend: { show: false },
      cursor: { show: false },
      scales: {
        x: {
          time: false,
          range: (_chart, _first, last) => [Math.max(0, last - seconds), Math.max(seconds, last)],
        },
        y: limit ? { range: [-limit, limit] } : {},
      },
      axes: [
        { ...axis, size: 16, values: (_chart, times) => times.map((time) => `${time} s`) },
        { ...axis, size: 34, space: 22 },
      ],
      series: [{}, ...series.map((line) => ({ points: { show: false }, ...line }))],
    };
    this.#chart = new uPlot(options, this.#data(), host);
    this.#resizing = new ResizeObserver(() =>
      this.#chart.setSize({ width: host.clientWidth, height: host.clientHeight }),
    );
    this.#resizing.observe(host);
  }

  /** @param {number} time @param {ArrayLike<number>} values One for each series. */
  push(time, values) {
    const [times] = this.#columns;
    const expired = times[0] < time - this.#seconds;
    this.#columns.forEach((column, i) => {
      column.push(i ? values[i - 1] : time);
      if (expired) column.shift();
    });
    this.#stale = true;
  }

  draw() {
    if (this.#stale) this.#chart.setData(this.#data());
    this.#stale = false;
  }

  repaint() {
    this.#chart.redraw();
  }

  dispose() {
    this.#resizing.disconnect();
    this.#chart.destroy();
  }

  #data() {
    return /** @type {uPlot.AlignedData} */ (this.#columns);
  }
}
