/** Curves as the class's views show them. */

/**
 * An SVG path in a box of 100 by 100. The loss stays level between moves, and on to `now`.
 * @param {[number, number][]} curve
 * @param {{seconds: number, highest: number, now: number}} frame the axes' ends, and where the line stops
 * @returns {string}
 */
export function stepPath(curve, { seconds, highest, now }) {
  const x = (/** @type {number} */ at) => (100 * Math.min(1, at / (seconds || 1))).toFixed(2);
  const y = (/** @type {number} */ loss) => (100 - 100 * Math.min(1, loss / (highest || 1))).toFixed(2);
  if (!curve.length) return "";
  const steps = curve.map(([at, loss]) => `H${x(at)}V${y(loss)}`).join("");
  return `M0 ${y(curve[0][1])}${steps}H${x(Math.max(now, curve[curve.length - 1][0]))}`;
}
