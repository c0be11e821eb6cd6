/** One layer's feature maps or neurons, each with its mute button. */

import { div, el, setText } from "../dom.js";
import { giveEachTime } from "../notices.js";
import { formatNumber } from "../room/format.js";
import { tunableLayers } from "../room/params.js";
import { shown } from "../room/scope.js";
import { Sheet } from "./planes.js";

/** @import {RoomContext} from "../room/context.js" */
/** @import {InsideLayer} from "../types.js" */

/**
 * @param {RoomContext} context
 * @param {InsideLayer} described
 * @param {(unit: number) => void} open
 */
export function layerRow(context, described, open) {
  const { layer, first, sort } = described;
  const { layout } = shown(context);
  const isLast = layer === tunableLayers(layout).length - 1;
  const tiles = Array.from({ length: described.maps.length || described.values.length }, (_, at) => {
    const unit = first + at;
    const number = layer === null ? `${unit + 1}` : `${layer + 1}.${unit + 1}`;
    const name = `${{ filters: "filter", neurons: "neuron", pool: "map", skip: "map" }[sort]} ${number}`;
    const [sheet, value] = [new Sheet(), el("b", { class: "inside-value" })];
    const opener = el("button", { "aria-label": `Open ${name}`, onclick: () => open(unit) }, sheet.element);
    const caption = (sort === "neurons" && isLast && layout.output_names[unit]) || `${unit + 1}`;
    const mute = layer === null ? null : muteButton(context, layer, unit, name);
    const element = div(
      "inside-tile",
      sort === "neurons" ? value : opener,
      div("", el("small", { title: caption }, caption), mute),
    );
    return { unit, element, sheet, value, opener, mute };
  });
  const list = div(`inside-tiles is-${sort}`, ...tiles.map((tile) => tile.element));
  const element = el("section", { "aria-label": described.title }, el("h3", null, described.title), list);

  /** @param {InsideLayer} newest @param {number | null} opened */
  function show({ maps, values }, opened) {
    const { frame, palette } = shown(context);
    const scale = Math.max(...maps.map((map) => map.scale), ...values.map(Math.abs)) || 1;
    const mayMute = (context.seated || context.status?.role === "host") && !frame.clock;
    for (const [at, { unit, element, sheet, value, opener, mute }] of tiles.entries()) {
      if (maps[at]) sheet.showMap(maps[at], palette, scale);
      else {
        setText(value, formatNumber(values[at]));
        value.style.background = palette.behindText(values[at] / scale);
      }
      const muted = frame.muted.some((neuron) => neuron[0] === layer && neuron[1] === unit);
      element.classList.toggle("is-muted", muted);
      opener.ariaPressed = String(unit === opened);
      if (mute) Object.assign(mute, { ariaPressed: String(muted), hidden: !mayMute });
    }
  }
  return { element, show, sheets: tiles.map((tile) => tile.sheet) };
}

/** @param {RoomContext} context @param {number} layer @param {number} neuron @param {string} name */
function muteButton({ live, room }, layer, neuron, name) {
  const onclick = () => giveEachTime(live, "MuteNeuron", { room, layer, neuron, muted: button.ariaPressed !== "true" });
  const title = "Mute it, or bring it back";
  const button = el("button", { class: "inside-mute", "aria-label": `Mute ${name}`, title, onclick });
  return button;
}
