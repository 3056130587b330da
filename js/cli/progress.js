/**
 * A bar on standard error if that is a terminal, and otherwise nothing.
 * @param {number | undefined} total leave out where it is not known
 * @param {boolean} [wanted]
 * @returns {Promise<{ update: (done: number, note: string) => void, stop: () => void }>}
 */
export async function startProgress(total, wanted = true) {
  if (!wanted || !process.stderr.isTTY) return { update() {}, stop() {} };
  const { SingleBar } = await import('cli-progress');
  const bar = new SingleBar({
    format: total ? '[{bar}] {percentage}%  {note}  {eta_formatted} left' : '{note}',
    barsize: 24,
    clearOnComplete: true,
    // Cuts long lines rather than change the terminal's mode, which a killed process would leave.
    linewrap: true,
  });
  bar.start(total ?? 0, 0, { note: '' });
  return { update: (done, note) => bar.update(done, { note }), stop: () => bar.stop() };
}
