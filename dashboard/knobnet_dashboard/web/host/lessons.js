/** The host's board of lessons: send the class to one, and see who has finished. With no class, start one alone. */

import { div, el, fill, loadStyle } from "../dom.js";
import { form, Select } from "../forms.js";
import { give } from "../notices.js";
import { byName } from "../room/format.js";
import { pathList } from "../teaching/path.js";
import { followRoom } from "./current-room.js";

/** @import {ClassProgress, Learner, RoomEntry} from "../types.js" */

const GROUPINGS = {
  alone: "Each alone",
  teams: "In new teams of four",
  keep: "In the rooms as they are",
  together: "All in one room",
};

/** @type {import("./common.js").View} */
export function mountLessons(element, live, shell) {
  loadStyle(new URL("../teaching/panels.css", import.meta.url));
  /** @type {RoomEntry | undefined} */ let room;
  const [lesson, grouping] = [new Select("Lesson"), new Select("Grouping", Object.entries(GROUPINGS))];
  const sending = form("Send the class", [lesson.element, grouping.element], () => {
    const done = `The class is on lesson ${lesson.control.querySelector(":checked")?.textContent}.`;
    return give(live, "SendLesson", { lesson: lesson.value, grouping: grouping.value }, done);
  });
  sending.className = "row";
  async function start(/** @type {string} */ id) {
    if (room && (await give(live, "StartLesson", { room: room.id, seen: room.run, lesson: id }))) shell.showRoomPage();
  }
  const [problems, table] = [div("stack problem"), el("div", { class: "class-table", tabindex: 0 })];
  const later = "Once students have joined, you send them to a lesson here, and see who has finished.";
  const steps = el("div");
  const alone = div("stack class-alone", el("h2", null, "Pick a lesson"), steps, el("p", { class: "muted" }, later));
  const board = el("div", { class: "card stack class-lessons", hidden: true }, sending, problems, table, alone);
  element.append(board);

  let listed = "";
  live.watch("lessons", (view) => {
    if (!view) return;
    if (JSON.stringify(view.path) !== listed) fill(steps, pathList(view.path, start));
    listed = JSON.stringify(view.path);
    lesson.offer(view.path.map(({ id, title }, at) => [id, `${at + 1}. ${title}`]));
    fill(problems, ...view.problems.map((problem) => el("p", null, `Left out: ${problem}`)));
    board.hidden = false;
    alone.hidden = view.learners.some(({ online }) => online);
    sending.hidden = table.hidden = view.learners.length === 0;
    fill(table, progress(view));
  });
  return followRoom(live, (newest) => (room = newest));
}

/** @param {ClassProgress} view */
function progress({ path, learners }) {
  const tally = (/** @type {string} */ id) =>
    `${learners.filter(({ finished }) => finished.includes(id)).length} of ${learners.length}`;
  const heads = path.map(({ title }, at) => el("th", { scope: "col" }, el("b", null, at + 1), title));
  const totals = el(
    "tr",
    null,
    el("th", { scope: "row" }, "Finished"),
    ...path.map(({ id }) => el("td", null, tally(id))),
  );
  const rows = learners.toSorted(byName).map((learner) => {
    const where = el("small", null, learner.online ? learner.room !== learner.name && learner.room : "away");
    const marks = path.map(({ id }) => el("td", null, mark(learner, id)));
    return el("tr", { class: !learner.online && "is-away" }, el("th", { scope: "row" }, learner.name, where), marks);
  });
  const head = el("thead", null, el("tr", null, el("td"), heads), totals);
  return el("table", null, el("caption", null, "✓ finished    ◌ working on it"), head, el("tbody", null, rows));
}

/** @param {Learner} learner @param {string} id */
function mark({ finished, lesson }, id) {
  if (finished.includes(id)) return el("span", { class: "is-done", role: "img", "aria-label": "finished" }, "✓");
  return lesson === id && el("span", { class: "is-busy", role: "img", "aria-label": "working on it" });
}
