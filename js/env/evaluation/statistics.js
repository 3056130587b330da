const CONFIDENCE = 0.95;

/**
 * The probability that Student's t lies within ±√degrees·tan(angle). For whole degrees of freedom
 * this is a finite series (Abramowitz and Stegun, 26.7.3 and 26.7.4).
 * @param {number} angle
 * @param {number} degrees
 */
function probabilityWithin(angle, degrees) {
  const cos = Math.cos(angle);
  const odd = degrees % 2;
  let sum = 0;
  for (let power = odd, term = odd ? cos : 1; power < degrees - 1; power += 2) {
    sum += term;
    term *= (cos * cos * (power + 1)) / (power + 2);
  }
  return odd ? ((angle + Math.sin(angle) * sum) * 2) / Math.PI : Math.sin(angle) * sum;
}

/**
 * How many standard errors the confidence interval reaches to each side.
 * @param {number} degrees
 */
function studentFactor(degrees) {
  // It falls from 12.71 at one degree towards 1.96.
  let [low, high] = [1.9, 13];
  while (high - low > 1e-10) {
    const middle = (low + high) / 2;
    const angle = Math.atan(middle / Math.sqrt(degrees));
    if (probabilityWithin(angle, degrees) < CONFIDENCE) low = middle;
    else high = middle;
  }
  return low;
}

/**
 * The deviation is the sample's, and the interval is Student's at 95%. A figure that too few
 * episodes leave undefined is NaN.
 * @param {{ return: number, length: number }[]} episodes
 */
export function summarize(episodes) {
  const count = episodes.length;
  const returns = episodes.map((episode) => episode.return);
  const steps = episodes.reduce((sum, { length }) => sum + length, 0);
  const meanReturn = returns.reduce((sum, value) => sum + value, 0) / count;
  const squares = returns.reduce((sum, value) => sum + (value - meanReturn) ** 2, 0);
  const stdReturn = count > 1 ? Math.sqrt(squares / (count - 1)) : NaN;
  const reach = count > 1 ? (studentFactor(count - 1) * stdReturn) / Math.sqrt(count) : NaN;
  return {
    meanReturn,
    stdReturn,
    confidenceInterval: /** @type {[number, number]} */ ([meanReturn - reach, meanReturn + reach]),
    minReturn: returns.reduce((least, value) => Math.min(least, value), returns[0] ?? NaN),
    maxReturn: returns.reduce((most, value) => Math.max(most, value), returns[0] ?? NaN),
    meanLength: steps / count,
    steps,
  };
}
