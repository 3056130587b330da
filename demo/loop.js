// A long stall is skipped rather than caught up with.
const LONGEST_FRAME_SECONDS = 0.1;

/**
 * Calls `onFrame` before each repaint, and never while the tab is hidden.
 * @param {(seconds: number) => void} onFrame Given the time since the last frame. If it throws,
 *   the loop ends.
 * @returns {() => void} Ends the loop.
 */
export function startLoop(onFrame) {
  const ended = new AbortController();
  let request = 0;
  /** @type {number | undefined} */
  let last;

  /** @param {number} now */
  function frame(now) {
    const seconds = Math.min((now - (last ?? now)) / 1000, LONGEST_FRAME_SECONDS);
    last = now;
    onFrame(seconds);
    if (!ended.signal.aborted) request = requestAnimationFrame(frame);
  }

  function followVisibility() {
    cancelAnimationFrame(request);
    last = undefined;
    if (!document.hidden) request = requestAnimationFrame(frame);
  }

  document.addEventListener('visibilitychange', followVisibility, { signal: ended.signal });
  followVisibility();
  return () => {
    ended.abort();
    cancelAnimationFrame(request);
  };
}
