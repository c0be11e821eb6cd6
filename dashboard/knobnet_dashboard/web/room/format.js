/** Numbers as people read them. knobnet_shared/formatting.py does the same; tests/fixtures/numbers.json holds both to it. */

const LARGE_LOSS = 1e7; // from here on it has an exponent, as the squared error of a price does
const WHOLE_FROM = 1000;
const EXPONENT_FROM = 1e12;
const MOST_DECIMALS = 6;
const NOISE = 1e-12; // what is left of 0 after arithmetic

/** @type {Intl.NumberFormat[]} By their decimals. Making one is slow. */ const fixed = [];
/** @type {Intl.NumberFormat[]} By their digits. */ const scientific = [];

/**
 * With a true minus sign, commas between the thousands, and never "−0.00". A half rounds away from zero.
 * @param {number} value
 * @param {number} decimals
 */
function formatFixed(value, decimals) {
  if (!Number.isFinite(value)) return "–";
  const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  fixed[decimals] ??= new Intl.NumberFormat("en", { ...digits, signDisplay: "negative" });
  return fixed[decimals].format(value).replace("-", "−");
}

/** @param {number} value Such as 3.3e15. */
function formatExponent(value, digits = 2) {
  if (!Number.isFinite(value)) return "–";
  const decimals = { minimumFractionDigits: digits - 1, maximumFractionDigits: digits - 1 };
  scientific[digits] ??= new Intl.NumberFormat("en", { ...decimals, notation: "scientific" });
  return scientific[digits].format(value).replace("E", "e").replaceAll("-", "−");
}

/** @param {number} value An output, or anything else that was worked out. Large numbers drop their decimals. */
export function formatNumber(value, decimals = 2) {
  const size = Math.abs(value);
  return size >= EXPONENT_FROM ? formatExponent(value) : formatFixed(value, size >= WHOLE_FROM ? 0 : decimals);
}

/** @param {number} value An input, a target or a tick: without trailing zeros, and a small one keeps two digits. */
export function formatShort(value) {
  const size = Math.abs(value);
  if (size > NOISE && size < 1e-5) return formatExponent(value);
  const decimals = 2 + [0.1, 0.01, 0.001, 0.0001].filter((limit) => size < limit).length;
  return formatNumber(value, decimals).replace(/\.0+$|(\.\d+?)0+$/, "$1");
}

/**
 * A weight or bias: with the decimals of its knob's step, or with more if it lies on a finer step.
 * @param {number} value
 * @param {number} [step]
 */
export function formatValue(value, step) {
  const least = step ? decimalsFor(step) : 2;
  const most = step ? Math.min(least + 1, MOST_DECIMALS) : 5;
  for (let count = least; count <= most; count++)
    if (Math.abs(Number(value.toFixed(count)) - value) < 1e-9) return formatFixed(value, count);
  return formatFixed(value, least);
}

/** @param {number} loss A loss that is not 0 never looks like 0. */
export function formatLoss(loss) {
  if ((loss > NOISE && loss < 1e-4) || loss >= LARGE_LOSS) return formatExponent(loss, loss < 1 ? 2 : 3);
  return formatNumber(loss, loss >= 100 ? 1 : loss >= 10 ? 3 : 4);
}

/** @param {number} loss On a chart's axis, so without trailing zeros. */
export function formatLossTick(loss) {
  return (loss >= LARGE_LOSS ? formatLoss(loss) : formatShort(loss)).replace(/\.?0+e/, "e");
}

/** @param {number} step The decimals that tell a grid's values apart; at least two. */
function decimalsFor(step) {
  let count = 2;
  while (count < MOST_DECIMALS && Math.abs(Number(step.toFixed(count)) - step) > step / 1000) count += 1;
  return count;
}

/** @param {number} share Rounded down, so that only all of it is 100%. */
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
  return `${formatNumber(count, 0)} ${noun}${count === 1 ? "" : "s"}`;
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
  const grouped = /^[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/.test(typed);
  const value = Number(grouped ? typed.replaceAll(",", "") : typed.replace(",", "."));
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

/** What a loss comes to in a world, such as "412 m". @param {number} loss @param {[number, string]} fullMarks */
export function formatAchieved(loss, [goal, unit]) {
  return `${Math.floor((1 - loss) * goal + 1e-6).toLocaleString("en")} ${unit}`;
}
