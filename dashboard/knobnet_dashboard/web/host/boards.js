/** Wired boards: pairing new ones, and what each one's knobs do. */

import { div, el, fill, keyedList, setText, slot } from "../dom.js";
import { button, menu, row, Select } from "../forms.js";
import { give } from "../notices.js";
import { hostUrl, lanWarning, linkButton, roomOptions } from "./common.js";

/** @import {Live} from "../live.js" */
/** @import {BoardEntry, Frame} from "../types.js" */

/** @type {import("./common.js").View} */
export function mountBoards(element, live) {
  const list = div("stack");
  const none = el("p", { class: "muted", hidden: true }, "No wired boards yet. Phones are on the Class page.");
  const showBoards = keyedList(list, (board) => boardCard(live, board));
  element.append(pairingCard(live), list, none);
  live.watch("class", (view) => {
    const wired = Object.entries(view?.boards ?? {}).filter(([, board]) => board.wired);
    showBoards(wired);
    none.hidden = wired.length > 0;
  });
}

/** @param {Live} live */
function pairingCard(live) {
  const external = "This Knobnet uses an existing broker, whose administrator makes the accounts. See ";
  const mosquitto = "Boards on the network need Mosquitto. Install it, and start Knobnet again.";
  const obstacles = {
    "external-broker": el("p", { hidden: true }, external, el("code", null, "knobnet acl")),
    "local-only": lanWarning(live, "A Pi on the network cannot reach this computer."),
    "embedded-broker": el("p", { class: "warning", hidden: true }, mosquitto),
  };
  const state = el("p");
  const setOpen = (/** @type {boolean} */ open) => give(live, "SetPairing", { open });
  const open = button("Open pairing for 10 minutes", () => setOpen(true), { class: "primary" });
  const close = button("Close pairing", () => setOpen(false));
  const list = div("stack");
  const showApplicants = keyedList(list, (code, /** @type {string[]} */ who) => applicantRow(live, code, who));
  const parts = [el("h2", null, "Pair a board"), ...Object.values(obstacles), state, open, close, list];
  const card = el("section", { class: "card stack", hidden: true }, parts);

  function draw() {
    const pairing = live.newest("pairing");
    if (!pairing) return;
    for (const [obstacle, text] of Object.entries(obstacles)) text.hidden = obstacle !== pairing.obstacle;
    setText(state, `Open for ${pairing.minutes_left} more min. Switch a new board on, and its code appears here.`);
    state.hidden = close.hidden = pairing.minutes_left === 0;
    open.hidden = !close.hidden || ![null, "local-only"].includes(pairing.obstacle);
    showApplicants(pairing.waiting.map(([code, ...who]) => [code, who]));
    card.hidden = false;
  }
  live.watch("pairing", draw);
  live.watch("class", draw);
  return card;
}

/** @param {Live} live @param {string} code @param {string[]} who */
function applicantRow(live, code, [name, address]) {
  const room = new Select("Room");
  const approve = () => give(live, "AnswerPairing", { code, room: room.value }, `${name} is paired.`);
  const element = row(
    div("field", el("span", null, "Is this the code on its LCD?"), el("b", { class: "pair-code" }, code)),
    el("span", { class: "wide" }, el("bdi", null, name), el("br"), el("small", { class: "muted" }, address)),
    room.control,
    button("Approve", approve, { class: "primary" }),
    button("Deny", () => give(live, "AnswerPairing", { code, room: null })),
  );
  return { element, update: () => room.offer(roomOptions(live.newest("class")), "main") };
}

/** @param {Live} live @param {string} board */
function boardCard(live, board) {
  const [name, state] = [el("b", { class: "wide" }), el("span", { class: "pill" })];
  const problem = el("p", { class: "problem" });
  const room = new Select(`Room of ${board}`, [], (to) => give(live, "MoveBoard", { board, room: to }));
  const labels = linkButton("Print labels", `labels/${board}`);
  const remove = menu("Remove", [button("Delete its account", () => give(live, "RemoveBoard", { board }))]);
  const knobList = el("div");
  const watched = slot(knobList);

  /** @param {HTMLElement} element @param {Frame | null} frame */
  function showKnobs(element, frame) {
    const knobs = frame?.members.find(({ id }) => id === board)?.knobs ?? [];
    const href = hostUrl(`labels/${board}?${new URLSearchParams(knobs.map((knob) => ["knob", knob]))}`);
    if (href === labels.href && element.hasChildNodes()) return;
    Object.assign(labels, { href, hidden: knobs.length === 0 });
    const items = knobs.map((knob, at) => el("li", null, `Knob ${at + 1}: ${knob || "unused"}`));
    fill(element, el("ul", { class: "knob-list" }, items));
  }

  /** @param {BoardEntry} entry */
  function update(entry) {
    setText(name, entry.name);
    setText(state, entry.online ? "online" : "offline");
    state.classList.toggle("online", entry.online);
    setText(problem, entry.problem ?? "");
    room.offer(roomOptions(live.newest("class")), entry.room);
    watched.show(entry.room, (inner) => live.watch(`rooms/${entry.room}/frame`, (frame) => showKnobs(inner, frame)));
  }
  const head = row(name, state, room.control, labels, remove);
  return { element: el("section", { class: "card stack" }, head, problem, knobList), update, stop: watched.close };
}
