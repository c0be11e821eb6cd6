/** What the projector's views have in common: a stage that fills the screen, and lists of names. */

import { div, el, keyedList, loadStyle, setText } from "../dom.js";

/**
 * Fill the window below the element's top edge. Sizes on the stage follow the stage's own.
 * @param {HTMLElement} element
 * @returns {{body: HTMLElement, tools: HTMLElement, stop: () => void}}
 */
export function mountStage(element) {
  const body = div("stage-body");
  const tools = div("stage-tools");
  const toggle = () => (document.fullscreenElement ? document.exitFullscreen() : stage.requestFullscreen());
  const fullscreen = document.fullscreenEnabled && el("button", { onclick: toggle }, "Full screen");
  const stage = el("div", { class: "stage", hidden: true }, body, el("footer", {}, tools, fullscreen));
  const fit = () => stage.style.setProperty("--top", `${Math.max(0, element.getBoundingClientRect().top)}px`);
  const observer = new ResizeObserver(fit);
  element.append(stage);
  loadStyle(new URL("./stage.css", import.meta.url)).then(() => {
    stage.hidden = false;
    observer.observe(element);
  });
  const stop = () => {
    observer.disconnect();
    stage.remove();
  };
  return { body, tools, stop };
}

/** Only newcomers pop in. @param {HTMLElement} list @returns {(names: [key: string, name: string][]) => void} */
export function nameChips(list) {
  return keyedList(list, () => {
    const element = el("li", { class: "name-chip" });
    return { element, update: (name) => setText(element, name) };
  });
}
