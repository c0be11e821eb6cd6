/** Numbers as people read them. */

/**
 * With a true minus sign, never "−0.00", and short however large.
 * @param {number} value
 * @param {number} [digits] after the point
 */
export function formatNumber(value, digits = 2) {
  const size = Math.abs(value);
  const text = size >= 1e5 ? size.toExponential(1).replace("+", "") : size.toFixed(size >= 1000 ? 0 : digits);
  return value < 0 && Number(text) !== 0 ? `−${text}` : text;
}

/** @param {number} value As given, without trailing zeros: for inputs and targets. */
export function formatShort(value) {
  const digits = Math.abs(value) < 0.1 ? 3 : 2;
  return formatNumber(value, digits)
    .replace(/(\.\d*?)0+$/, "$1")
    .replace(/\.$/, "");
}

/** @param {number} loss A loss that is not 0 never looks like 0. */
export function formatLoss(loss) {
  if (loss > 1e-12 && loss < 1e-4) return loss.toExponential(1).replace("-", "−");
  return formatNumber(loss, loss >= 100 ? 1 : loss >= 10 ? 3 : 4);
}

/** @param {number} step The decimals that tell a grid's values apart; at least two. */
export function digitsFor(step) {
  let digits = 2;
  while (digits < 6 && Math.abs(Number(step.toFixed(digits)) - step) > step / 1000) digits += 1;
  return digits;
}

/** @param {number} share */
export function formatPercent(share) {
  return `${Math.floor(share * 1000 + 1e-6) / 10}%`;
}

/** @param {number} seconds */
export function formatClock(seconds) {
  const whole = Math.max(0, Math.floor(seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/** @param {number} seconds Unix time */
export function formatDate(seconds) {
  return new Date(seconds * 1000).toLocaleString([], { dateStyle: "short", timeStyle: "short" });
}

/** For sorting: "Player 2" comes before "Player 10". @param {{name: string}} one @param {{name: string}} other */
export function byName(one, other) {
  return one.name.localeCompare(other.name, undefined, { numeric: true });
}

/** @param {number} rank */
export function ordinal(rank) {
  const endings = /** @type {Record<string, string>} */ ({ one: "st", two: "nd", few: "rd", other: "th" });
  return rank + endings[new Intl.PluralRules("en", { type: "ordinal" }).select(rank)];
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * A typed number. A decimal comma and a true minus sign are fine, but "1,000" could be one or a thousand.
 * @param {string} text
 * @param {string} name what the number is for
 */
export function parseNumber(text, name) {
  const typed = text.trim().replace("−", "-");
  if (/^[+-]?[1-9]\d{0,2},\d{3}$/.test(typed)) {
    throw new Error(`${name}: write ${typed} as ${typed.replace(",", "")} or as ${typed.replace(",", ".")}.`);
  }
  const value = Number(typed.replace(",", "."));
  if (typed === "" || !Number.isFinite(value)) throw new Error(`${name} needs a number, such as 0.5.`);
  return value;
}

/** @param {number} value @param {number} low @param {number} high */
export function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

/** @param {ArrayLike<number>} values The position of the largest. */
export function largest(values) {
  let best = 0;
  for (let at = 1; at < values.length; at++) if (values[at] > values[best]) best = at;
  return best;
}
