/**
 * Text that mixes the two directions of writing. Left alone, a browser lays it all out from the left, and a
 * right-to-left name carries off the numbers and punctuation beside it. dom.js puts every string through this.
 */

const RTL = String.raw`\p{sc=Arab}\p{sc=Hebr}\p{sc=Syrc}\p{sc=Thaa}\p{sc=Nkoo}\p{sc=Adlm}\p{sc=Rohg}`;
const RTL_LETTER = new RegExp(`[${RTL}]`, "u");
const RTL_WORD = String.raw`[${RTL}][${RTL}\p{M}\u0640\u200c\u200d]*`;
const RTL_RUN = new RegExp(`(${RTL_WORD}(?:[ '’.-]+${RTL_WORD})*)`, "u");
/** Abbreviations and symbols, such as XOR and w1.2.1, are no words: they belong to any language. */
const WORD = new RegExp(String.raw`${RTL_WORD}|(?<!\p{L})\p{Lu}?\p{Ll}{2,}`, "gu");
const TERM = String.raw`(?:(?<!\p{L})[-−+])?(?:[\p{sc=Latn}\p{sc=Grek}\d]+(?:[.,:]\d+)*%?|\([^()${RTL}]+\))`;
const FORMULA = new RegExp(`(${TERM}(?:[-−+×*/=<>≤≥ ]*${TERM})*)`, "u");
const ISOLATES = { ltr: "\u2066", rtl: "\u2067", end: "\u2069" };

/** @param {string} text */
export function needsDirection(text) {
  return RTL_LETTER.test(text) && !text.includes(ISOLATES.end); // it may have been through `directed` already
}

/**
 * The words vote. The first has three votes. Those that run left to right count double, so that a short sentence of
 * Knobnet's outweighs a long name in it.
 * @param {string} text
 * @returns {"ltr" | "rtl"}
 */
export function directionOf(text) {
  const votes = (text.match(WORD) ?? []).map((word, at) => (RTL_LETTER.test(word) ? 1 : -2) * (at === 0 ? 3 : 1));
  return votes.reduce((sum, vote) => sum + vote, 0) > 0 ? "rtl" : "ltr";
}

/**
 * Set apart what runs against the text's direction: names in a sentence, or numbers and formulas in right-to-left text.
 * @template T
 * @param {string} text
 * @param {(run: string, direction: "ltr" | "rtl") => T} isolate
 * @returns {(string | T)[]}
 */
export function isolateRuns(text, isolate) {
  const against = directionOf(text) === "rtl" ? "ltr" : "rtl";
  const pieces = text.split(against === "rtl" ? RTL_RUN : FORMULA);
  return pieces.map((piece, at) => (at % 2 ? isolate(piece, against) : piece));
}

/** The same with Unicode's invisible marks, for where there are no elements: canvases, tooltips, dialogs. @param {string} text */
export function directed(text) {
  /** @param {string} run @param {"ltr" | "rtl"} direction */
  const isolate = (run, direction) => ISOLATES[direction] + run + ISOLATES.end;
  return needsDirection(text) ? isolate(isolateRuns(text, isolate).join(""), directionOf(text)) : text;
}

/** Names in a row, the first at the left whatever their script. @param {string[]} names */
export function listOf(names, between = ", ") {
  return names.map(directed).join(between);
}
