/** The network's card: wires while they can be told apart, heat maps beyond that. */

import { div, el, setText } from "../../dom.js";
import { stepsOfKey, turn } from "../board/drag.js";
import { cardHead, legendKey } from "../card.js";
import { counted, formatNumber } from "../format.js";
import { hasSkips, paramAt, positionOf, tunableLayers } from "../params.js";
import { shown } from "../scope.js";
import { switcher } from "../switcher.js";
import { mountDiagram } from "./diagram.js";

/** @import {RoomLayout} from "../../types.js" */
/** @import {RoomContext} from "../context.js" */
/** @import {Scope} from "../scope.js" */

const MOST_WIRES = 1000;
const MOST_NEURONS = 24; // in a column
const MOST_COLUMNS = 10;
const SHORT_NOTICES = new Map([
  ["trainer-interrupted", "Training was interrupted"],
  ["budget-spent", "The training budget is used up"],
]);
const FEW_PARAMETERS = 40; // below this, heat maps add nothing

/** @param {Scope} scope @param {HTMLElement} card */
export function mountNetwork(scope, card) {
  const { context } = scope;
  const { layout } = shown(context);
  const stage = el("div", {
    class: "net-stage",
    tabindex: 0,
    role: "application",
    "aria-label": "The network. Left and right pick a parameter, up and down turn it, Enter enlarges its neuron.",
    onkeydown: (/** @type {KeyboardEvent} */ event) => onKey(context, event),
  });
  const wires = fitsDiagram(layout);
  const heatMaps = (/** @type {Scope} */ inner) =>
    inner.load(import("./heat-maps.js"), ({ mountHeatMaps }) => mountHeatMaps(inner, stage));
  const diagram = wires && ((/** @type {Scope} */ inner) => mountDiagram(inner, stage));
  const views = layout.image_shape
    ? switcher(scope, { Images: heatMaps, Wires: diagram })
    : switcher(scope, { Wires: diagram, "Heat maps": (!wires || layout.size > FEW_PARAMETERS) && heatMaps });
  const state = el("span", { class: "pill net-state", role: "status" });
  const legend = div("room-legend", legendKey("negative", "negative"), legendKey("positive", "positive"));
  scope.show(card, cardHead(counted(layout.size, "parameter"), state, legend, views), stage);

  const feed = /** @type {const} */ (`rooms/${context.room}/training`);
  const repaint = scope.paint(["frame", "previewing", "controls"], () => {
    const training = context.live.newest(feed);
    const own = shown(context).frame.members.find(({ id }) => id === context.status?.board);
    const newcomer = context.seated && context.shows("board") && own?.moves === 0 && layout.par;
    const notice = training?.notice;
    const failure = notice && (notice.kind === "trainer-failed" ? notice.text : SHORT_NOTICES.get(notice.kind));
    const trainer = training?.playing ? `Training: step ${formatNumber(training.steps, 0)}` : failure;
    state.classList.toggle("is-trainer", Boolean(trainer));
    setText(state, context.previewing ? "Replay" : (trainer ?? (newcomer ? "Click a value, then turn its knob" : "")));
  });
  scope.add(context.live.watch(feed, repaint));
}

/** @param {RoomLayout} layout */
export function fitsDiagram(layout) {
  const layers = tunableLayers(layout);
  const chained = layers.every(
    ({ kind, weight }, at) => kind === "dense" && (at === 0 || weight[1] === layers[at - 1].weight[0]),
  );
  const narrow = layers.every(({ weight }) => Math.max(...weight) <= MOST_NEURONS);
  if (hasSkips(layout)) return false;
  return chained && narrow && layers.length > 0 && layers.length < MOST_COLUMNS && layout.size <= MOST_WIRES;
}

/** @param {RoomContext} context @param {KeyboardEvent} event */
export function onKey(context, event) {
  const { layout } = shown(context);
  const steps = stepsOfKey(event);
  if (!steps || layout.size === 0) return;
  event.preventDefault();
  if (event.key !== "ArrowLeft" && event.key !== "ArrowRight") turn(context, "cursor", steps);
  else if (context.canTune) context.live.send("cursor", { steps });
  else {
    const next = positionOf(layout, context.selected) + steps;
    context.select(paramAt(layout, ((next % layout.size) + layout.size) % layout.size));
  }
}
