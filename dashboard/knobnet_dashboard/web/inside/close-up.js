/** One feature map, enlarged. For the pixel that is pointed at: its patch, the filter, and the sum. */

import { div, el, fill, setText } from "../dom.js";
import { formatNumber, formatShort } from "../room/format.js";
import { paramLabel, sameParam } from "../room/params.js";
import { shown } from "../room/scope.js";
import { askAbout } from "../room/predict/photo.js";
import { keepAsking } from "./asking.js";
import { figure, Sheet } from "./planes.js";

/** @import {Scope} from "../room/scope.js" */
/** @import {Inside, InsideLayer, Param, PixelSum} from "../types.js" */
/** @import {Looking} from "./asking.js" */

const PATCH_NAMES = { filters: "Patch", pool: "Patch", skip: "Through, and around", neurons: "" };

/**
 * @param {Scope} scope
 * @param {Looking} looking
 * @param {InsideLayer} layer
 * @param {number} unit
 * @param {(sum: PixelSum) => void} arrived
 */
export function closeUp(scope, looking, layer, unit, arrived) {
  const { context } = scope;
  const [map, wanted] = [new Sheet(), new Sheet()];
  const wantedFigure = Object.assign(figure("Wanted", wanted.element), { hidden: true });
  const [patch, filter, words] = [div("inside-grid"), div("inside-grid"), el("output", { "data-testid": "pixel-sum" })];
  const product = div("inside-product", figure(PATCH_NAMES[layer.sort], patch));
  if (layer.sort === "filters") product.append("×", figure("Filter", filter));
  const channels = el("select", { "aria-label": "Channel", hidden: true });
  const maps = div("inside-product", figure("Point at a pixel", map.element), wantedFigure);
  const element = div("inside-close-up", maps, product, div("inside-sum", channels, words));

  let pixel = { row: Math.floor(layer.height / 2), column: Math.floor(layer.width / 3) };
  /** @type {number | null} */ let channel = null;
  /** @type {PixelSum | null} */ let sum = null;
  const followCursor = () => {
    const { selected } = context;
    if (selected?.layer === layer.layer && selected.kind === "weight" && selected.index[0] === unit)
      channel = selected.index[1];
  };
  followCursor();
  const key = () => `${pixel.row} ${pixel.column} ${channel}`;
  const again = keepAsking(scope, looking, key, async () => {
    const asked = { room: context.room, subject: looking.subject, layer: layer.number, unit, ...pixel, channel };
    sum = await askAbout(context.live, "ExplainPixel", asked, looking.photo);
    if (scope.closed) return;
    arrived(sum);
    repaint();
    return sum;
  });
  scope.on(["selected"], () => {
    followCursor();
    again();
  });
  const point = (/** @type {typeof pixel} */ to) => {
    pixel = to;
    again();
  };
  map.listen("The feature map. Arrow keys pick a pixel.", () => layer, { point }, pixel);
  map.frame(pixel, undefined, layer);
  channels.addEventListener("change", () => {
    channel = channels.selectedIndex;
    again();
  });

  /** @param {number} at among the filter's weights on the channel that is shown @returns {Param} */
  const paramAt = (at) => {
    const { channel = 0, patch = [[]] } = sum ?? {};
    const index = [unit, channel, Math.floor(at / patch[0].length), at % patch[0].length];
    return { layer: layer.layer ?? 0, kind: "weight", index };
  };
  /** The cells stay, so that one keeps its focus. @param {HTMLElement} grid @param {(number | null)[][]} rows @param {(at: number) => HTMLElement} make */
  function showGrid(grid, rows, make) {
    const values = rows.flat();
    const scale = Math.max(1, ...values.map((value) => Math.abs(value ?? 0)));
    grid.style.setProperty("--columns", String(rows[0]?.length ?? 1));
    while (grid.children.length < values.length) grid.append(make(grid.children.length));
    return values.map((value, at) => {
      const cell = /** @type {HTMLElement} */ (grid.children[at]);
      setText(cell, value === null ? "·" : formatShort(Number(value.toFixed(2))));
      cell.style.background = shown(context).palette.behindText((value ?? 0) / scale);
      return cell;
    });
  }
  const repaint = scope.paint(["selected", "palette"], () => {
    if (!sum) return;
    product.hidden = sum.patch.length === 0;
    showGrid(patch, sum.patch, () => el("span"));
    const weight = (/** @type {number} */ at) => el("button", { onclick: () => context.select(paramAt(at)) });
    for (const [at, cell] of showGrid(filter, sum.weights ?? [], weight).entries()) {
      cell.ariaLabel = `${paramLabel(paramAt(at))}: ${cell.textContent}`;
      cell.ariaPressed = String(sameParam(context.selected, paramAt(at)));
    }
    while (channels.length < sum.channels)
      channels.add(new Option(`Channel ${channels.length + 1} of ${sum.channels}`));
    Object.assign(channels, { hidden: sum.channels === 1, selectedIndex: sum.channels === 1 ? 0 : sum.channel });
    fill(words, inWords(layer, sum));
  });

  /** @param {Inside} inside */
  function show({ opened, wanted: target, layers }) {
    if (!opened) return;
    const { palette } = shown(context);
    const isOutput = target !== null && layers.at(-1)?.number === layer.number;
    wantedFigure.hidden = !isOutput;
    if (isOutput) wanted.showMap(target, palette, target.scale);
    map.showMap(opened, palette, (isOutput && target.scale) || opened.scale);
  }
  return { element, show, again };
}

/** @param {InsideLayer} layer @param {PixelSum} sum */
function inWords({ sort }, { own, others, bias, total, activation, result, channels }) {
  const line = (/** @type {string} */ name, /** @type {number} */ value) =>
    div("", el("span", null, name), " ", el("b", null, formatNumber(value)));
  const first = { filters: "Products, added up", pool: "Pooled", skip: "Added up", neurons: "" }[sort];
  const more = [channels > 1 && line("+ other channels", others), bias !== null && line("+ bias", bias)];
  const after = activation !== null && line(`After ${activation}`, result);
  return [line(first, own), ...more, more.some(Boolean) && line("= sum", total), after];
}
