/** Everyone in the class, room by room: the host renames, moves and removes them. */

import { div, el, keyedList, setText } from "../dom.js";
import { button, nameInput, Select } from "../forms.js";
import { give } from "../notices.js";
import { byName } from "../room/format.js";
import { roomOptions, studentBoards } from "./common.js";

/** @import {Live} from "../live.js" */
/** @import {BoardEntry, ClassView} from "../types.js" */

/** @param {HTMLElement} element @param {Live} live @returns {() => void} */
export function mountRoster(element, live) {
  const cards = element.appendChild(div("room-cards roster"));
  const showRooms = keyedList(cards, (room) => roomCard(live, room));
  return live.watch("class", (view) => view && showRooms(Object.keys(view.rooms).map((room) => [room, view])));
}

/** @param {Live} live @param {string} room */
function roomCard(live, room) {
  const title = nameInput("Name", (name) => give(live, "RenameRoom", { room, name }));
  const [list, nobody] = [el("ul"), el("p", { class: "muted" }, "Nobody yet")];
  const showBoards = keyedList(list, (board) => boardRow(live, room, board));
  const update = (/** @type {ClassView} */ view) => {
    const boards = studentBoards(view).filter((board) => board.room === room);
    title.show(view.rooms[room].name);
    title.control.ariaLabel = `Name of room ${view.rooms[room].name}`;
    showBoards(boards.sort(byName).map((board) => [board.id, board]));
    nobody.hidden = boards.length > 0;
  };
  return { element: el("section", { class: "card" }, el("header", null, title.control), list, nobody), update };
}

/** @param {Live} live @param {string} room @param {string} board */
function boardRow(live, room, board) {
  const dot = el("span", { role: "img" });
  const title = nameInput("Name", (name) => give(live, "RenameBoard", { room, board, name }));
  const picker = new Select("Room", [], (to) => give(live, "MoveBoard", { board, room: to }));
  const remove = () => confirm(`Remove ${title.value}?`) && give(live, "RemoveBoard", { board });
  const removal = button("✕", remove, { class: "quiet", title: "Remove" });
  const trouble = el("small", { class: "problem" });
  const update = (/** @type {BoardEntry} */ { name, online, wired, problem }) => {
    dot.className = online ? "dot online" : "dot";
    dot.title = dot.ariaLabel = `${online ? "online" : "offline"}${wired ? ", wired" : ""}`;
    title.show(name);
    picker.offer(roomOptions(live.newest("class")), room);
    title.control.ariaLabel = `Name of ${name}`;
    picker.control.ariaLabel = `Room of ${name}`;
    removal.ariaLabel = `Remove ${name}`;
    setText(trouble, problem ?? "");
  };
  return { element: el("li", null, dot, title.control, picker.control, removal, trouble), update };
}
