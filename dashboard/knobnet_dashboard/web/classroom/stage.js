/** What the projector's views have in common: a stage that fills the screen, and how to join. */

import { el, loadStyle, setText } from "../dom.js";

/** @import {Live} from "../types.js" */
/** @import {Board, ClassView, Invitation} from "./types.js" */

/** @type {Record<string, string>} */
const LINK_PROBLEMS = {
  lost: "The dashboard is not reachable. Trying again…",
  "no-service": "The inference service is not reachable. Trying again…",
};

/**
 * Fill the window below the element's top edge. Sizes on the stage follow the stage's own.
 * @param {HTMLElement} element
 * @param {Live} live
 * @returns {{body: HTMLElement, tools: HTMLElement, stop: () => void}}
 */
export function mountStage(element, live) {
  const body = el("div", { class: "stage-body" });
  const tools = el("div", { class: "stage-tools" });
  const banner = el("p", { class: "stage-banner", role: "status", hidden: true });
  const toggle = () => (document.fullscreenElement ? document.exitFullscreen() : stage.requestFullscreen());
  const fullscreen = document.fullscreenEnabled && el("button", { onclick: toggle }, "Full screen");
  const stage = el("div", { class: "stage", hidden: true }, body, el("footer", {}, tools, fullscreen), banner);
  const fit = () => stage.style.setProperty("--top", `${Math.max(0, element.getBoundingClientRect().top)}px`);
  const observer = new ResizeObserver(fit);
  element.append(stage);
  loadStyle(new URL("./stage.css", import.meta.url)).then(() => {
    stage.hidden = false;
    observer.observe(element);
  });
  const stopStatus = live.onStatus(({ link, problem }) => {
    setText(banner, LINK_PROBLEMS[link] ?? problem ?? "");
    banner.hidden = !banner.textContent;
  });
  const stop = () => {
    observer.disconnect();
    stopStatus();
    stage.remove();
  };
  return { body, tools, stop };
}

/** @param {Invitation} invitation @returns {HTMLElement} */
export function invitationCard({ address, code, qr, locked, local }) {
  return el(
    "section",
    { class: "invitation" },
    el("img", { src: qr, alt: "QR code for joining" }),
    el("p", {}, "Scan, or go to"),
    el("p", { class: "invitation-address", "data-testid": "join-address" }, address.replace(/^http:\/\//, "")),
    el("p", { class: "invitation-code", "data-testid": "join-code" }, code),
    locked && el("p", { class: "invitation-warning" }, "Locked: nobody new can join."),
    local &&
      el(
        "p",
        { class: "invitation-warning" },
        "Phones cannot reach this computer. Start again with ",
        el("code", {}, "make run ARGS=--lan"),
        " or ",
        el("code", {}, "knobnet up --lan"),
      ),
  );
}

/**
 * Bring a list's children in line with `items`. Those that stay keep their element, so only newcomers pop in.
 * @template T
 * @param {HTMLElement} list
 * @param {Map<string, T>} items by key, in the order in which newcomers are added
 * @param {() => HTMLElement} make
 * @param {(child: HTMLElement, item: T) => void} update
 */
export function reconcile(list, items, make, update) {
  const children = new Map(parts(list).map((child) => [child.dataset.key ?? "", child]));
  for (const [key, child] of children) if (!items.has(key)) child.remove();
  for (const [key, item] of items) {
    const child = children.get(key) ?? list.appendChild(make());
    child.dataset.key = key;
    update(child, item);
  }
}

/** @param {HTMLElement} element @returns {HTMLElement[]} its children */
export function parts(element) {
  return /** @type {HTMLElement[]} */ ([...element.children]);
}

/** @param {(() => void)[]} stops @returns {() => void} calls them all */
export function together(...stops) {
  return () => {
    for (const stop of stops) stop();
  };
}

/** @param {HTMLElement} list @param {Map<string, string>} names by board */
export function showNames(list, names) {
  reconcile(list, names, () => el("li", { class: "name-chip" }), setText);
}

/** @param {ClassView} view @returns {Board[]} the boards that are here, but for the host's own */
export function present(view) {
  return Object.values(view.boards).filter((board) => board.online && board.id !== "host");
}
