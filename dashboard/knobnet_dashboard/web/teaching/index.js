/** The panels below the network. Each loads only when it is opened. */

import { givesGradients } from "./hints.js";

/** @import {RoomContext} from "../room/context.js" */
/** @import {Scope} from "../room/scope.js" */
/** @import {RoomLayout} from "../types.js" */

/**
 * @typedef {object} Panel
 * @property {string} id
 * @property {string} title
 * @property {(context: RoomContext) => boolean} available
 * @property {() => Promise<{mount(scope: Scope, element: HTMLElement): void}>} load
 */

/** @type {Panel[]} */
export const teachingPanels = [
  {
    id: "build",
    title: "Build",
    available: (context) => context.may("build") && context.hasCases,
    load: () => import("../workshop/build-panel.js"),
  },
  {
    id: "train",
    title: "Train",
    available: (context) => context.may("train") && context.layout?.display !== "language",
    load: () => import("../workshop/training-panel.js"),
  },
  { id: "mistakes", title: "Mistakes", available: offersMistakes, load: () => import("./mistakes.js") },
  {
    id: "lessons",
    title: "Lessons",
    available: (context) => (context.seated || context.status?.role === "host") && !inContest(context),
    load: () => import("./path.js"),
  },
  {
    id: "inside",
    title: "Inside",
    available: ({ hasCases, layout }) => hasCases && !layout?.tokens,
    load: () => import("../inside/inside.js"),
  },
  {
    id: "forward",
    title: "Forward pass",
    available: (context) => context.hasCases,
    load: () => import("./forward.js"),
  },
  {
    id: "curve",
    title: "Loss curve",
    available: (context) => givesGradients(context) && !context.compact,
    load: () => import("./curve.js"),
  },
  { id: "backprop", title: "Backpropagation", available: givesGradients, load: () => import("./backprop.js") },
  {
    id: "locked",
    title: "Gradients",
    available: (context) => hostMayExplain(context) && !givesGradients(context),
    load: () => import("./locked.js"),
  },
  {
    id: "no-gradient",
    title: "Gradients",
    available: ({ layout }) => layout?.display === "world",
    load: () => import("./no-gradient.js"),
  },
  {
    id: "worksheet",
    title: "Worksheet",
    available: ({ layout, compact, hasCases }) => hasCases && !compact && layout !== null && fitsOnPaper(layout),
    load: () => import("./worksheet.js"),
  },
  { id: "race", title: "Race", available: hostMayExplain, load: () => import("./race.js") },
  { id: "replay", title: "Replay", available: () => true, load: () => import("./replay.js") },
];

/** @param {RoomContext} context Where knobs alone tune, the way to it is a click on the confusion matrix. */
function offersMistakes({ hasCases, frame, controls, panel, mistake }) {
  const trains = frame?.allowance?.permits.some((permit) => permit === "build" || permit === "train");
  return hasCases && Boolean(trains || controls !== null || panel === "mistakes" || mistake);
}

/** @param {RoomContext} context */
function hostMayExplain({ status, frame, hasCases }) {
  return status?.role === "host" && !frame?.clock && hasCases;
}

/** @param {RoomContext} context */
function inContest({ frame }) {
  return Boolean(frame?.clock) && frame?.clock?.phase !== "final";
}

/** @param {RoomLayout} layout By the limits of the service's worksheet.py. */
function fitsOnPaper({ size, tensors }) {
  return size <= 64 && tensors.every(({ type, shape }) => type === "Dense" && Math.max(...shape) <= 8);
}
