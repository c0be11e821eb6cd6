/** The room page: one screen for host, player and viewer, from a projector down to a phone. */

import { div, el, loadStyle } from "../dom.js";
import { mountGuide } from "../teaching/guide.js";
import { mountBoard } from "./board/board.js";
import { mountCelebration } from "./celebration.js";
import { RoomContext } from "./context.js";
import { mountCurtain } from "./curtain.js";
import { mountHeader } from "./header.js";
import { mountMembers } from "./members.js";
import { fitsDiagram, mountNetwork } from "./network/network.js";
import { mountOutputs } from "./outputs.js";
import { drives, pictureOf } from "./pictures/choice.js";
import { Scope, shown } from "./scope.js";
import { mountTabs } from "./tabs.js";
import { followTheme } from "./theme.js";

/** @import {Live} from "../live.js" */

const PHONE_WIDTH = 700;
const TABLET_WIDTH = 1000;
const SIDEWAYS = { width: 560, height: 500 }; // a phone on its side is wider and lower than this
const LOW_NETWORK = 8; // neurons in its tallest layer
const BESIDE_TOOLS = [
  "network",
  "outputs",
  "picture",
  "loss",
  "predict",
  "live",
  "forward",
  "mistakes",
  "race",
  "replay",
];

/**
 * @param {HTMLElement} element
 * @param {Live} live
 * @param {{room: string, workshop?: boolean}} options in the workshop, the host's tools take the board's column
 * @returns {() => void} takes the page down again
 */
export function mountRoom(element, live, { room, workshop = false }) {
  const context = new RoomContext(live, room);
  if (workshop) context.showOnly(BESIDE_TOOLS);
  const scope = new Scope(context);
  scope.add(() => context.close());
  loadStyle(new URL("all.css", import.meta.url)).then(() => {
    if (!scope.closed) mountPage(scope, element, workshop);
  });
  return () => scope.close();
}

/** @param {Scope} scope @param {HTMLElement} element @param {boolean} workshop */
function mountPage(scope, element, workshop) {
  const { context } = scope;
  const root = el("div", { class: workshop ? "room is-workshop" : "room" });
  scope.show(element, root);
  const themeSwitch = followTheme(scope, root);
  const fit = () => {
    const width = root.clientWidth;
    if (width === 0) return;
    const sideways = width >= SIDEWAYS.width && width < TABLET_WIDTH && innerHeight < SIDEWAYS.height;
    const compact = sideways || width < PHONE_WIDTH;
    root.dataset.size = compact ? "phone" : width < TABLET_WIDTH ? "tablet" : "screen";
    root.classList.toggle("is-sideways", sideways);
    root.style.setProperty("--above", `${Math.max(0, root.getBoundingClientRect().top + scrollY)}px`);
    context.set({ compact });
  };
  fit();
  const refit = scope.paint([], fit, root.closest(".knobnet") ?? root); // that also grows when a bar above the room does
  addEventListener("resize", refit);
  scope.add(() => removeEventListener("resize", refit));
  scope.on(["status", "previewing", "frame"], () => {
    root.classList.toggle("is-offline", context.status?.link !== "ready");
    root.classList.toggle("is-previewing", context.previewing);
    root.classList.toggle("is-solved", Boolean(context.frame?.solved));
    root.classList.toggle("is-seated", context.seated);
  });
  mountCurtain(scope, root);
  const open = () => context.frame !== null && !context.sealed && context.status?.link !== "revoked";
  scope.rebuild(["frame", "sealed", "status"], open, (page) => mountParts(page, root, themeSwitch, workshop));
}

/** @param {Scope} scope @param {HTMLElement} root @param {HTMLElement | null} themeSwitch @param {boolean} workshop */
function mountParts(scope, root, themeSwitch, workshop) {
  const { context } = scope;
  const card = (/** @type {string} */ name, /** @type {string} */ label) =>
    el("section", { class: `card room-${name}`, "aria-label": label, hidden: true });
  const cards = {
    board: card("board", "Your board"),
    members: card("members", "Who is here"),
    network: card("network", "The network"),
    loss: card("loss", "Loss over time"),
    picture: card("picture", "Picture"),
    outputs: card("outputs", "Outputs against targets"),
    predict: card("predict", "Try your own inputs"),
    live: card("live", "Live from the board"),
  };
  const header = el("header", { class: "room-header" });
  const guide = div("room-guide");
  const tabs = el("section", { class: "room-tabs", "aria-label": "Look deeper" });
  const left = div("room-left", guide, cards.board, cards.members);
  const middle = div("room-middle", cards.network, tabs);
  const right = div("room-right", cards.loss, cards.live, cards.picture, cards.outputs, cards.predict);
  const columns = div("room-columns", left, middle, right);
  scope.show(root, header, columns, cards.board);
  mountHeader(scope, header, themeSwitch);
  const goal = /** @type {HTMLElement} */ (header.querySelector(".room-goal"));
  // On a phone only the columns scroll. The board leaves them, and the goal, which may be long, joins them.
  scope.on(["compact"], () => {
    (context.compact ? columns : guide).after(cards.board);
    if (context.compact) columns.prepend(goal);
    else header.querySelector(".room-title")?.after(goal);
  });
  // A new lesson or challenge is read from its top. Building begins run after run, and the page must stay put.
  const toTop = () => [columns, guide].map((scroller) => scroller.scrollTo(0, 0));
  const isShaping = () => (context.panel === "build" || context.panel === "train") && context.may(context.panel);
  scope.rebuild(
    ["layout"],
    () => `${context.layout?.run}`,
    () => isShaping() || toTop(),
  );
  scope.rebuild(["lessonRun"], () => context.lessonRun, toTop);
  mountCelebration(scope, root);

  /**
   * A card shows while the lesson allows it and `key` is true, and starts afresh when the key changes.
   * @param {keyof typeof cards} name
   * @param {() => unknown} key
   * @param {(scope: Scope, card: HTMLElement) => unknown} mount
   */
  const part = (name, key, mount) =>
    scope.rebuild(
      ["layout", "status", "controls", "compact"],
      () => context.shows(name) && key(),
      (inner) => {
        inner.reveal(cards[name]);
        mount(inner, cards[name]);
      },
    );
  /** @param {Promise<{mount(scope: Scope, card: HTMLElement): void}> | undefined} code @param {Scope} inner @param {HTMLElement} element */
  const start = (code, inner, element) => code && inner.load(code, ({ mount }) => mount(inner, element));
  const run = () => `${context.layout?.challenge} ${context.layout?.run} ${context.compact}`;
  const picture = () => pictureOf(shown(context).layout);

  scope.on(["layout", "panel"], () => {
    const { layout } = shown(context);
    root.dataset.display = layout.display;
    root.dataset.open = context.panel ?? "";
    // The chart makes way for a picture by lying under the network, unless the network or a panel needs the height.
    const tallest = Math.max(...layout.tensors.flatMap(({ shape }) => shape));
    const low = fitsDiagram(layout) && tallest <= LOW_NETWORK;
    root.classList.toggle("is-one-row", tallest === 1);
    const under = picture() && !drives(layout) && low && context.panel === null;
    if (under && cards.loss.parentElement !== middle) tabs.before(cards.loss);
    if (!under && cards.loss.parentElement !== right) right.prepend(cards.loss);
  });
  // What moves has the middle. A world needs all of it, and its network stands beside it.
  const driven = () => context.shows("picture") && drives(shown(context).layout) && shown(context).layout.display;
  scope.rebuild(["layout", "controls"], driven, (inner) => {
    root.dataset.driven = `${driven()}`;
    middle.prepend(cards.picture);
    if (driven() === "world") right.prepend(cards.network);
    inner.add(() => {
      delete root.dataset.driven;
      cards.outputs.before(cards.picture);
      middle.prepend(cards.network);
    });
  });
  part("board", () => context.seated, mountBoard);
  part("members", () => true, mountMembers);
  const inWords = () => context.layout?.display === "language";
  const language = (/** @type {Scope} */ inner) =>
    inner.load(import("../language/language.js"), ({ mount }) => mount(inner, cards));
  scope.rebuild(["layout"], () => inWords() && `${context.layout?.run}`, language);
  part("network", () => !inWords() && run(), mountNetwork);
  part("outputs", () => context.hasCases && run(), mountOutputs);
  // The code of these two is fetched only when the card comes into view.
  part("loss", run, (inner, card) => inner.whileSeen(card, (seen) => start(import("./loss-chart.js"), seen, card)));
  const pictured = () => picture() && run();
  part("picture", pictured, (inner, card) => inner.whileSeen(card, (seen) => start(picture()?.(), seen, card)));
  const askable = () => !inWords() && context.layout?.display !== "world" && run();
  part("predict", askable, (inner, card) => start(import("./predict/predict.js"), inner, card));
  const isFed = () => context.shows("live") && (context.previewing ? !cards.live.hidden : context.frame?.has_live_case);
  scope.rebuild(["frame", "controls"], isFed, (inner) => {
    inner.reveal(cards.live);
    start(import("../bench/live-case.js"), inner, cards.live);
  });
  const builds = () => context.panel === "build" && context.shows("build") && context.may("build");
  const editable = () => context.hasCases && !context.previewing && (workshop || builds());
  scope.rebuild(["layout", "frame", "status", "panel", "controls", "previewing"], editable, (inner) =>
    start(import("../workshop/build-in-diagram.js"), inner, cards.network),
  );
  scope.on(["frame", "status"], () => root.classList.toggle("may-shape", context.may("build") || context.may("train")));
  mountTabs(scope, tabs);
  if (!workshop) mountGuide(scope, guide);
}
