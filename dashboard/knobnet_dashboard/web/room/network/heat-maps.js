/** A network too large for wires: a heat map of each layer's weights, with its biases below. */

import { div, el } from "../../dom.js";
import { clamp, counted } from "../format.js";
import { sizeOf, tunableAmong, tunableLayers } from "../params.js";
import { shown } from "../scope.js";
import { cursorsOf } from "./cursors.js";
import { HeatMap } from "./heat-map.js";
import { weightImage } from "./mosaic.js";
import { followWeights } from "./weights.js";

/** @import {RoomLayout, TensorInfo} from "../../types.js" */
/** @import {Scope} from "../scope.js" */

/** @param {Scope} scope @param {HTMLElement} stage */
export function mountHeatMaps(scope, stage) {
  const { context } = scope;
  const { layout } = shown(context);
  const maps = layout.tensors.map((tensor) => new HeatMap(context, tensor, () => repaint()));
  const panels = tunableLayers(layout).map((_, layer) => {
    const [weight, bias] = maps.filter((map) => map.tensor.layer === layer);
    /** @param {string} way @param {string} sign @param {number} factor */
    const zoom = (way, sign, factor) => {
      const onclick = () => weight.zoomBy(factor);
      return el(
        "button",
        { class: "quiet", "data-repeats": true, "aria-label": `Zoom ${way} layer ${layer + 1}`, onclick },
        sign,
      );
    };
    const words = [el("b", null, `Layer ${layer + 1}`), el("span", null, caption(layout, weight.tensor))];
    const biasName = el("small", null, bias?.tensor.type === "Embedding" ? "positions" : "biases");
    const beside = bias?.tensor.shape.length > 1; // biases with rows of their own
    return el(
      "figure",
      { class: beside ? "net-map is-beside" : "net-map", style: `flex-grow: ${share(layout, weight.tensor)}` },
      el("figcaption", null, words, zoom("out of", "−", 0.5), zoom("into", "+", 2)),
      div("room-canvas", weight.canvas),
      bias && div("net-biases", biasName, div("room-canvas", bias.canvas)),
    );
  });
  const element = el(
    "div",
    { class: "net-maps", "data-testid": "heat-maps" },
    grouped(layout.architecture.layers, [...panels]),
  );
  scope.show(stage, element);

  let followed = 0;
  /** Scroll a deep network to the cursor's layer, and leave the page itself where it is. */
  const follow = () => {
    const layer = context.selected?.layer ?? followed;
    if (layer === followed || !panels[layer]) return;
    followed = layer;
    const [panel, frame] = [panels[layer], element].map((each) => each.getBoundingClientRect());
    element.scrollTop += Math.min(panel.top - frame.top, Math.max(0, panel.bottom - frame.bottom));
  };
  const paint = () => {
    follow();
    const newest = weights();
    if (!newest) return;
    const cursors = cursorsOf(context);
    const room = `${element.clientWidth} ${element.clientHeight}`;
    for (const map of maps) map.paint(newest, cursors, room);
    element.dataset.version = String(newest.version);
  };
  const weights = followWeights(scope, () => repaint());
  const repaint = scope.paint(["frame", "selected", "highlighted", "palette"], paint, element);
}

/**
 * The panels of these layers, with a bracket around those of each skip connection.
 * @param {Record<string, any>[]} layers @param {HTMLElement[]} panels those that are left, which this takes from
 * @returns {HTMLElement[]}
 */
function grouped(layers, panels) {
  return layers.flatMap((layer) => {
    if (layer.kind !== "skip") return layer.weight ? panels.splice(0, 1) : [];
    const [through, around] = [grouped(layer.layers, panels), grouped(layer.shortcut, panels)];
    const projected = tunableAmong(layer.shortcut).length > 0;
    const note = projected ? "the input also goes around, through the shortcut" : "the input also goes around";
    const after = layer.activation === "linear" ? "" : `, then ${layer.activation}`;
    return el(
      "div",
      { class: "net-skip", role: "group", "aria-label": "Skip connection" },
      el("p", null, el("b", null, "Skip connection"), ` ${note}`),
      through,
      projected && [el("p", null, el("b", null, "Shortcut")), ...around],
      el("p", null, el("b", null, "+"), ` both are added${after}`),
    );
  });
}

/** @param {RoomLayout} layout @param {TensorInfo} tensor How much of the card's height it deserves. */
function share(layout, tensor) {
  const [rows, columns] = tensor.shape;
  const flat = tensor.shape.length === 2 && !weightImage(layout, tensor);
  return clamp(flat ? Math.min(rows, (40 * rows) / columns) : Math.sqrt(sizeOf(tensor.shape)), 8, 60);
}

/** @param {RoomLayout} layout @param {TensorInfo} tensor */
function caption(layout, tensor) {
  const [first, second = 1, height, width] = tensor.shape;
  if (weightImage(layout, tensor)) return `${counted(first, "neuron")}, each shown as the image that it looks for`;
  const captions = /** @type {Record<string, string>} */ ({
    Conv2D: `${counted(first, "filter")} of ${height}×${width}, on ${counted(second, "channel")}`,
    DepthwiseConv2D: `${counted(first, "filter")} of ${height}×${width}, each on one channel`,
    LayerNorm: `layer normalisation: ${counted(first, "gain")}`,
    PReLU: `PReLU: ${counted(first, "leak")}`,
    Embedding: `embedding: a row for each of ${counted(first, "token")}`,
    Attention: "attention: query, key, value and out",
  });
  return captions[tensor.type] ?? `${counted(first, "neuron")} × ${counted(second, "input")}`;
}
