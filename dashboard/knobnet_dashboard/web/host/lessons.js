/** The host's board of lessons: send the class to one, and follow its progress. With no class, start one alone. */

import { div, el, fill, loadStyle } from "../dom.js";
import { button, checkbox, form, row, Select } from "../forms.js";
import { attempt, give } from "../notices.js";
import { choiceButtons } from "../room/switcher.js";
import { pathList } from "../teaching/path.js";
import { answerCharts } from "./answers.js";
import { followRoom } from "./current-room.js";
import { MEASURES, progressTable } from "./progress.js";

/** @import {RoomEntry} from "../types.js" */

const GROUPINGS = {
  alone: "Each alone",
  teams: "In new teams of four",
  keep: "In the rooms as they are",
  together: "All in one room",
};

/** @type {import("./common.js").View} */
export function mountLessons(element, live, shell) {
  for (const name of ["../teaching/panels.css", "lessons.css"]) loadStyle(new URL(name, import.meta.url));
  /** @type {RoomEntry | undefined} */ let room;
  const [lesson, grouping] = [new Select("Lesson"), new Select("Grouping", Object.entries(GROUPINGS))];
  const afresh = checkbox("From the start");
  const sending = form("Send the class", [lesson.element, grouping.element, afresh], () => {
    const done = `The class is on lesson ${lesson.control.querySelector(":checked")?.textContent}.`;
    return give(live, "SendLesson", { lesson: lesson.value, grouping: grouping.value, afresh: afresh.value }, done);
  });
  sending.className = "row";
  async function start(/** @type {string} */ id) {
    if (room && (await give(live, "StartLesson", { room: room.id, seen: room.run, lesson: id }))) shell.showRoomPage();
  }
  const [steps, answers] = [el("div"), answerCharts()];
  let measure = "Ticks";
  const measures = choiceButtons(Object.keys(MEASURES), (title) => {
    measure = title;
    draw();
  });
  const download = (/** @type {string} */ label, /** @type {string} */ format) => {
    const name = () => `${live.newest("lessons")?.classroom} progress.${format}`;
    return button(label, () => attempt(() => live.download("ExportProgress", { format }, name())));
  };
  const tools = row(
    measures,
    answers.shortcut,
    download("Download CSV", "csv"),
    download("Download for Excel", "xlsx"),
  );
  const [problems, table] = [div("stack problem"), el("div", { class: "class-table", tabindex: 0 })];
  const later = el("p", { class: "muted" }, "Once students have joined, you send them to a lesson here.");
  const alone = div("stack class-alone", el("h2", null, "Pick a lesson"), steps, later);
  const parts = [sending, problems, tools, table, alone];
  const board = el("div", { class: "card stack class-lessons", hidden: true }, parts);
  element.append(board, answers.element);

  let listed = "";
  function draw() {
    const view = live.newest("lessons");
    if (!view) return;
    const key = JSON.stringify([view.path, view.host_finished, view.problems]);
    if (key !== listed) {
      fill(steps, pathList(view.path, start, view.host_finished));
      fill(problems, ...view.problems.map((problem) => el("p", null, "⚠ ", problem)));
    }
    listed = key;
    lesson.offer(view.path.map(({ id, title, warning }, at) => [id, `${at + 1}. ${title}${warning ? " ⚠" : ""}`]));
    board.hidden = false;
    alone.hidden = view.learners.some(({ online }) => online);
    sending.hidden = table.hidden = tools.hidden = view.learners.length === 0;
    later.hidden = !table.hidden;
    const newest = progressTable(view, measure);
    if (!newest.isEqualNode(table.firstChild)) fill(table, newest);
    answers.update(view);
  }
  live.watch("lessons", draw);
  return followRoom(live, (newest) => (room = newest));
}
