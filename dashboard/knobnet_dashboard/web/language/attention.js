/** Where the picked head looks: from one token, as shades on the text, and from all of them, as a picture. */

import { div, el, keyedList, setText } from "../dom.js";
import { paramLabel } from "../room/params.js";
import { chosenParam, shown } from "../room/scope.js";
import { percent, spelt } from "./tokens.js";

/** @import {Scope} from "../room/scope.js" */
/** @import {Study} from "./study.js" */

/** @param {Scope} scope @param {HTMLElement} element @param {Study} study */
export function mountAttention(scope, element, study) {
  const { context } = scope;
  const row = el("p", { class: "language-tokens", "data-testid": "tokens" });
  const showTokens = keyedList(row, (key) => {
    const at = Number(key);
    const chip = el("button", { onclick: () => study.set({ sought: study.sought === at ? -1 : at }) });
    const update = (/** @type {{token: string, share: number, looking: number}} */ { token, share, looking }) => {
      setText(chip, spelt(token));
      chip.style.setProperty("--share", String(share));
      chip.title = `${percent(share)} of the attention`;
      chip.ariaPressed = String(study.sought === at);
      chip.classList.toggle("is-looking", at === looking);
      chip.classList.toggle("is-ahead", at > looking);
    };
    return { element: chip, update };
  });
  const slider = el("input", { type: "range", min: 0, oninput: () => study.set({ looking: slider.valueAsNumber }) });
  const canvas = el("canvas", { role: "img", "aria-label": "Each row is a token, and shows where it looks" });
  const [verdict, hint] = [el("p", { "data-testid": "attention" }), el("p", { class: "muted" })];
  const words = div("language-beside", verdict, el("label", { class: "muted" }, "Looking from", slider), hint);
  scope.show(element, row, div("language-attention", words, canvas));
  study.set({ depth: "attention" });
  scope.add(() => study.set({ depth: null, sought: -1 }));

  study.paint(scope, ["palette", "selected"], () => {
    const { reading, attention } = study.insight ?? {};
    if (!reading || !attention) return;
    const { tokens } = reading;
    const rows = unpacked(attention.pattern, tokens.length);
    const looking = study.looking < 0 ? tokens.length - 1 : Math.min(study.looking, tokens.length - 1);
    showTokens(tokens.map((token, at) => [String(at), { token, share: rows[looking][at] ?? 0, looking }]));
    Object.assign(slider, { max: tokens.length - 1, value: looking, ariaValueText: tokens[looking] });
    const most = rows[looking].indexOf(Math.max(...rows[looking]));
    const [from, to, sought] = [looking, most, study.sought].map((at) => `“${spelt(tokens[at] ?? "")}”`);
    const head = paramLabel(chosenParam(context));
    setText(verdict, `From ${from}, head ${head} looks most at ${to}: ${percent(rows[looking][most])}.`);
    setText(
      hint,
      study.sought < 0 ? "Press a token to find the heads that look at it." : `Lit heads look at ${sought}.`,
    );
    draw(canvas, rows, looking, shown(context).palette);
  });
}

/** @param {string} pattern @param {number} count @returns {number[][]} for each token, its share for each up to itself */
function unpacked(pattern, count) {
  const shares = Array.from(atob(pattern), (letter) => letter.charCodeAt(0) / 255);
  return Array.from({ length: count }, (_, row) => shares.slice((row * (row + 1)) / 2, ((row + 1) * (row + 2)) / 2));
}

/** One pixel for each pair of tokens. @param {HTMLCanvasElement} canvas @param {number[][]} rows @param {number} looking @param {{text: string, positive: string}} palette */
function draw(canvas, rows, looking, palette) {
  canvas.width = canvas.height = rows.length;
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  for (const [y, row] of rows.entries()) {
    pen.fillStyle = y === looking ? palette.positive : palette.text;
    for (const [x, share] of row.entries()) {
      pen.globalAlpha = Math.max(share, y === looking ? 0.15 : 0.05);
      pen.fillRect(x, y, 1, 1);
    }
  }
}
