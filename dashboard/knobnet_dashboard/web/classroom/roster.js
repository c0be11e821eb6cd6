/** Everyone in the class, room by room: the host renames, moves and removes them. */

import { el, fill, setText } from "../dom.js";

/** @import {Live} from "../types.js" */
/** @import {Board, ClassView, Room} from "./types.js" */

/** @param {HTMLElement} element @param {Live} live @returns {() => void} */
export function mountRoster(element, live) {
  const problem = el("p", { class: "problem", role: "alert" });
  const cards = el("div", { class: "room-cards roster" });
  /** @type {ClassView} */
  let view = { boards: {}, rooms: {} };
  let stale = false;
  element.append(problem, cards);

  /** @param {string} op @param {object} args */
  async function give(op, args) {
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    setText(problem, "");
    await live.call(op, args).catch((error) => {
      setText(problem, error.message);
      stale = true;
    });
  }

  /** @param {string} label @param {string} value @param {(name: string) => void} rename */
  function nameField(label, value, rename) {
    const field = el("input", { value, maxlength: 40, "aria-label": label });
    field.onchange = () => rename(field.value);
    return field;
  }

  /** @param {Board} board */
  function boardRow({ id: board, name, room, online, wired, problem: trouble }) {
    const rooms = Object.values(view.rooms).map((to) =>
      el("option", { value: to.id, selected: to.id === room }, to.name),
    );
    const place = el("select", { "aria-label": `Room of ${name}` }, rooms);
    place.onchange = () => give("MoveBoard", { board, room: place.value });
    const remove = () => confirm(`Remove ${name}?`) && give("RemoveBoard", { board });
    const state = `${online ? "online" : "offline"}${wired ? ", wired" : ""}`;
    return el(
      "li",
      {},
      el("span", { class: online ? "dot online" : "dot", role: "img", title: state, "aria-label": state }),
      nameField(`Name of ${name}`, name, (name) => give("RenameBoard", { room, board, name })),
      place,
      el("button", { class: "quiet", "aria-label": `Remove ${name}`, title: "Remove", onclick: remove }, "✕"),
      trouble && el("small", { class: "problem" }, trouble),
    );
  }

  /** @param {Room} room */
  function roomCard({ id: room, name }) {
    const boards = Object.values(view.boards).filter((board) => board.room === room && board.id !== "host");
    boards.sort((one, other) => one.name.localeCompare(other.name, undefined, { numeric: true }));
    return el(
      "section",
      { class: "card" },
      el(
        "header",
        {},
        nameField(`Name of room ${name}`, name, (name) => give("RenameRoom", { room, name })),
      ),
      boards.length ? el("ul", {}, boards.map(boardRow)) : el("p", { class: "muted" }, "Nobody yet"),
    );
  }

  // Not redrawn while the host is typing, choosing or clicking: someone joining must not take the control away.
  const catchUp = setInterval(() => {
    if (!stale || cards.querySelector(":is(input, select):focus, :active")) return;
    stale = false;
    fill(cards, Object.values(view.rooms).map(roomCard));
  }, 100);
  const stop = live.watch("class", (newest) => {
    if (!newest) return;
    stale ||= JSON.stringify(newest) !== JSON.stringify(view);
    view = newest;
  });
  return () => {
    clearInterval(catchUp);
    stop();
  };
}
