/** Everyone in the class, room by room: the host lists, renames, moves, merges and removes them. */

import { div, el, fill, keyedList, setText } from "../dom.js";
import { button, Field, form, menu, nameInput, row, Select } from "../forms.js";
import { confirmed, give } from "../notices.js";
import { byName, counted } from "../room/format.js";
import { hostUrl, linkButton, roomOptions, studentBoards } from "./common.js";
import { newRoomMenu } from "./current-room.js";

/** @import {Live} from "../live.js" */
/** @import {ClassView} from "../types.js" */
/** @typedef {{id: string, name: string, group: string, online?: boolean, wired?: boolean, problem?: string | null}} Person */

// Groups that are no rooms. No room's id has a space.
const [WAITING, ALONE, NOT_HERE] = ["Waiting for a team", "On their own", "Not here yet"];

/** @param {HTMLElement} element @param {Live} live @returns {() => void} */
export function mountRoster(element, live) {
  const cards = div("room-cards roster");
  const showGroups = keyedList(cards, (group) => groupCard(live, group));
  const pasted = el("span", { role: "status" });
  const tools = row(pasteMenu(live, pasted), linkButton("Print personal codes", "cards"), newRoomMenu(live), pasted);
  element.append(div("stack", tools, cards));
  let classroom = "";
  return live.watch("class", (view) => {
    if (!view) return;
    if (view.classroom !== classroom) fill(pasted);
    classroom = view.classroom;
    const all = people(view);
    const isUsed = (/** @type {string} */ group) => all.some((one) => one.group === group);
    const isTeam = (/** @type {string} */ group) => view.rooms[group]?.owner === null;
    const groups = [WAITING, ...Object.keys(view.rooms), ALONE, NOT_HERE].filter((one) => isUsed(one) || isTeam(one));
    showGroups(groups.map((group) => [group, all.filter((one) => one.group === group)]));
  });
}

/** @param {ClassView} view @returns {Person[]} */
function people(view) {
  const placed = studentBoards(view).map((board) => ({
    ...board,
    group: view.rooms[board.room].owner === board.id ? ALONE : board.room,
  }));
  const others = Object.entries(view.students)
    .filter(([id]) => !(id in view.boards))
    .map(([id, { name, waiting }]) => ({ id, name, group: waiting ? WAITING : NOT_HERE }));
  return [...placed, ...others].sort(byName);
}

/** @param {Live} live @param {HTMLElement} outcome */
function pasteMenu(live, outcome) {
  const names = new Field("Names, one on each line", el("textarea", { rows: 8, required: true, dir: "auto" }));
  const about = "Paste a list, or a spreadsheet's columns. Then print the codes: each student gets in with their own.";
  async function add() {
    const { added, repeated } = await live.call("AddStudents", { names: names.value });
    const leftOut = repeated.flatMap((name, at) => [at ? ", " : " Listed already: ", el("bdi", null, name)]);
    fill(outcome, `Added ${counted(added.length, "student")}.`, leftOut);
  }
  return menu("Add names", [form("Add", [names, el("p", { class: "muted" }, about)], add)]);
}

/** @param {Live} live @param {string} group a room's id, or a title */
function groupCard(live, group) {
  const title = nameInput("Name", (name) => give(live, "RenameRoom", { room: group, name }));
  const deletion = button("Delete room", () => give(live, "DeleteRoom", { room: group }), { class: "quiet end" });
  const [list, nobody] = [el("ul"), row(el("span", { class: "muted" }, "Nobody here"), group !== "main" && deletion)];
  const showPeople = keyedList(list, (board) => personRow(live, board));
  const update = (/** @type {Person[]} */ inside) => {
    const name = live.newest("class")?.rooms[group]?.name ?? "";
    title.show(name);
    title.control.ariaLabel = `Name of room ${name}`;
    deletion.ariaLabel = `Delete room ${name}`;
    showPeople(inside.map((person) => [person.id, person]));
    nobody.hidden = inside.length > 0;
  };
  const head = [WAITING, ALONE, NOT_HERE].includes(group) ? el("h2", null, group) : title.control;
  return { element: el("section", { class: "card" }, el("header", null, head), list, nobody), update };
}

/** @param {Live} live @param {string} board */
function personRow(live, board) {
  const dot = el("span", { role: "img" });
  const title = nameInput("Name", (name) => give(live, "RenameBoard", { room: "", board, name }));
  const picker = new Select("Room", [], (room) => give(live, "MoveBoard", { board, room }));
  const [more, twin] = [moreMenu(live, board), twinButton(live, board)];
  const trouble = el("small", { class: "problem" });
  const update = (/** @type {Person} */ { name, group, online, wired, problem }) => {
    const view = /** @type {ClassView} */ (live.newest("class"));
    const presence = group === WAITING ? "waiting" : online ? "online" : "offline";
    dot.className = `dot ${presence}`;
    dot.title = dot.ariaLabel = `${presence}${wired ? ", wired" : ""}`;
    title.show(name);
    const rooms = roomOptions(view).filter(([id]) => !view.rooms[id].owner || id === group);
    picker.offer(group in view.rooms ? rooms : [["", "Move…"], ...rooms], group in view.rooms ? group : "");
    title.control.ariaLabel = `Name of ${name}`;
    picker.control.ariaLabel = `Room of ${name}`;
    more.update(name);
    twin.update(view, name);
    setText(trouble, problem ?? "");
  };
  return { element: el("li", null, dot, title.control, picker.control, more.element, twin.element, trouble), update };
}

/** Its content is made as it opens, since it lists the whole class. @param {Live} live @param {string} board */
function moreMenu(live, board) {
  const content = div("stack");
  const element = menu("⋯", [content]);
  const [opener, panel] = /** @type {HTMLElement[]} */ ([...element.children]);
  opener.className = "quiet";
  let name = "";
  /** @param {string} label @param {string} question @param {() => unknown} act */
  const asking = (label, question, act) =>
    button(label, () => {
      panel.hidePopover();
      return confirmed(question) && act();
    });
  opener.addEventListener("click", () => {
    const students = live.newest("class")?.students ?? {};
    const others = Object.entries(students).filter(([id]) => id !== board);
    const kept = new Select("Is the same student as");
    kept.offer([["", "Choose…"], ...others.sort((a, b) => byName(a[1], b[1])).map(nameOption)]);
    kept.control.required = true;
    const renewal = `Give ${name} a new code? The old one stops working, and signs out their devices.`;
    const forStudents = board in students && [
      others.length > 0 && form("Merge", [kept], () => merge(live, kept.value, board)),
      row(
        el("a", { class: "button", href: hostUrl(`cards?board=${board}`), target: "_blank" }, "Print code"),
        asking("New code", renewal, () => give(live, "ReplaceCode", { board }, "Print the new code now.")),
      ),
    ];
    const removal = asking("Remove", `Remove ${name}?`, () => give(live, "RemoveBoard", { board }));
    fill(content, el("h2", null, el("bdi", null, name)), forStudents, removal);
  });
  const update = (/** @type {string} */ newest) => {
    name = newest;
    opener.ariaLabel = `More for ${name}`;
  };
  return { element, update };
}

/** "Amira 2" is most likely Amira. @param {Live} live @param {string} board */
function twinButton(live, board) {
  let kept = "";
  const element = button("", () => merge(live, kept, board), { class: "twin" });
  const update = (/** @type {ClassView} */ { students }, /** @type {string} */ name) => {
    const stem = name.match(/^(.+) \d+$/)?.[1].toLowerCase();
    kept = Object.keys(students).find((id) => board in students && students[id].name.toLowerCase() === stem) ?? "";
    element.hidden = !kept;
    if (kept) fill(element, "Merge into ", el("bdi", null, students[kept].name));
  };
  return { element, update };
}

/** @param {[string, {name: string}]} entry @returns {[string, string]} */
function nameOption([id, { name }]) {
  return [id, name];
}

/** @param {Live} live @param {string} kept @param {string} twin */
async function merge(live, kept, twin) {
  const { [kept]: one, [twin]: other } = live.newest("class")?.students ?? {};
  if (!one || !other || !confirmed(`${other.name} becomes ${one.name}, with the progress of both. This is for good.`))
    return null;
  return give(live, "MergeStudents", { kept, twin }, "They are one student again.");
}
