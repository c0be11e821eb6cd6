/** On each of the host's pages, while the class is shared: who waits to be let in, and what ails the tunnel. */

import { div, el, keyedList, setText } from "../dom.js";
import { button, menu } from "../forms.js";
import { give } from "../notices.js";
import { remembered } from "../remembered.js";
import { counted } from "../room/format.js";

/** @import {Live} from "../live.js" */

/** @param {Live} live */
export function sharingBar(live) {
  return div("sharing-bar", waitingRow(live).element, newsRow(live));
}

/** Names are behind a button, as this screen may be projected and anyone may have typed them. @param {Live} live */
export function waitingRow(live) {
  /** @param {boolean} admit @param {number[]} numbers */
  const answer = (admit, numbers = live.newest("sharing")?.waiting.map(([number]) => number) ?? []) =>
    give(live, "AnswerNewcomers", { numbers, admit });
  const [count, list] = [el("b", { class: "wide", role: "status" }), div("stack")];
  const showNames = keyedList(list, (number, /** @type {string} */ name) => {
    const only = [Number(number)];
    const buttons = [button("Let in", () => answer(true, only)), button("Turn away", () => answer(false, only))];
    return { element: div("newcomer", el("bdi", null, name), buttons), update() {} };
  });
  const who = menu("Who", [list, button("Turn all away", () => answer(false))]);
  const all = button("Let all in", () => answer(true), { class: "primary" });
  const element = el("div", { class: "card row newcomers", hidden: true }, count, who, all);
  const stop = live.watch("sharing", (view) => {
    const waiting = view?.on ? view.waiting : [];
    element.hidden = waiting.length === 0;
    setText(count, `${counted(waiting.length, "newcomer")} waiting`);
    showNames(waiting.map(([number, name]) => [String(number), name]));
  });
  return { element, stop };
}

/** @param {Live} live */
function newsRow(live) {
  const [text, seen] = [el("span", { class: "wide", role: "alert" }), remembered("shared-address")];
  const noted = button("OK", () => {
    seen.set(live.newest("sharing")?.address ?? "");
    draw();
  });
  const element = el("div", { class: "warning row", hidden: true }, text, noted);
  function draw() {
    const view = live.newest("sharing");
    const moved = view?.is_open && view.moves > 0 && seen.get() !== view.address;
    const down = view?.problem && `The tunnel is down, and Knobnet keeps trying: ${view.problem}`;
    const address = "The shared address has changed. Students return with their personal codes.";
    setText(text, down || (moved ? address : ""));
    [element.hidden, noted.hidden] = [!down && !moved, !moved];
  }
  live.watch("sharing", draw);
  return element;
}
