/** The top of the panel: the picture, the pixels that mattered, and the answer. */

import { div, el, fill, setText } from "../dom.js";
import { counted, formatNumber, formatPercent } from "../room/format.js";
import { shown } from "../room/scope.js";
import { figure, Sheet } from "./planes.js";

/** @import {Scope} from "../room/scope.js" */
/** @import {Inside, Plane} from "../types.js" */
/** @import {Looking} from "./asking.js" */

/** @param {Scope} scope @param {Looking} looking @param {() => void} changed is told when a pixel is flipped */
export function overview({ context }, looking, changed) {
  const { layout } = shown(context);
  const [picture, mattered] = [new Sheet(), new Sheet()];
  const matteredFigure = figure("What mattered", mattered.element);
  const [answers, note] = [el("output", { class: "inside-answers" }), el("span")];
  const restore = el("button", { onclick: () => change(() => looking.restore()) }, "Flip back");
  const words = div("inside-verdict", answers, el("p", { class: "muted" }, note, " ", restore));
  const element = div("inside-top", figure("Picture", picture.element), matteredFigure, words);
  element.hidden = true;
  /** @type {Plane[]} */ let channels = [];

  const change = (/** @type {() => void} */ how) => {
    how();
    changed();
  };
  const isGrey = layout.image_shape?.length === 2;
  const flips = isGrey && !layout.thumbnails && layout.classes !== null;
  for (const [name, sheet] of flips ? Object.entries({ "The picture": picture, "What mattered": mattered }) : []) {
    const press = (/** @type {{row: number, column: number}} */ { row, column }) =>
      change(() => looking.flip(row * channels[0].width + column));
    const label = `${name}. Arrow keys pick a pixel, Enter flips it.`;
    sheet.listen(label, () => channels[0], { press }, { row: 0, column: 0 });
  }

  /** @param {Inside} inside */
  function show(inside) {
    if (inside.picture.length) channels = inside.picture;
    element.hidden = channels.length === 0;
    if (element.hidden) return;
    picture.showPicture(channels);
    const [{ mattered: plane }, name] = [inside, inside.answers[0]?.name];
    matteredFigure.hidden = words.hidden = plane === null;
    if (plane === null) return;
    const signed = channels.length === 1 && plane.width === channels[0].width;
    if (signed) mattered.showMap(plane, shown(context).palette, plane.scale);
    else mattered.showPicture(channels, plane);
    const format = layout.gives_chances ? formatPercent : formatNumber;
    const bar = (/** @type {number} */ value) => layout.gives_chances && el("i", { style: `width: ${100 * value}%` });
    fill(
      answers,
      inside.answers.map(({ name, value }) =>
        div("", el("b", null, name), el("span", null, bar(value)), format(value)),
      ),
    );
    const key = signed ? `Ink on blue speaks for “${name}”, on orange against.` : "The brighter, the more it mattered.";
    const flipped = `${counted(looking.flipped.size, "pixel")} flipped${inside.fooled ? ", and it is fooled!" : "."}`;
    setText(note, looking.flipped.size ? flipped : `${key}${flips ? " Click a pixel to flip it." : ""}`);
    restore.hidden = looking.flipped.size === 0;
  }
  return { element, picture, show };
}
