/** Picking a contest, to project it and to take its results. For a new one, the shell shows its form. */

import { mountContest } from "../classroom/contest.js";
import { div, el, fill, setText, slot, together } from "../dom.js";
import { button, form, menu, nameInput, row, Select } from "../forms.js";
import { confirmed, give } from "../notices.js";
import { remembered } from "../remembered.js";
import { formatDate } from "../room/format.js";
import { linkButton } from "./common.js";
import { contestControls } from "./contest-controls.js";
import { invite } from "./welcome.js";

/** @import {Live} from "../live.js" */
/** @import {ContestEntry} from "../types.js" */

// These outlast a visit to another page, and a reload. No contest has the empty id, which stands for a new one.
const picked = remembered("picked contest");
const newestOpened = remembered("newest contest");

/** @type {import("./common.js").View} */
export function mountContests(element, live, shell) {
  const picker = new Select("Contest", [], (contest) => {
    picked.set(contest);
    draw();
  });
  const [extras, body] = [div("row end"), el("div")];
  const page = slot(body);
  element.append(row(picker.control, extras), body);

  function draw() {
    const contests = Object.values(live.newest("class")?.contests ?? {}).sort((a, b) => b.created - a.created);
    const open = contests.find(({ phase }) => phase !== "final");
    if (open && open.created > Number(newestOpened.get())) {
      picked.set(open.id);
      newestOpened.set(String(open.created));
    }
    const contest = contests.find(({ id }) => id === picked.get())?.id ?? "";
    picker.offer([["", "New contest…"], ...contests.map(describe)], contest);
    page.show(`contest ${contest}`, (inner) => {
      shell.showForms(contest ? null : { contest: "new" });
      extras.hidden = !contest;
      if (!contest) return () => {};
      const [viewers, editing] = [viewLinkMenu(live, contest), editMenu(live, contest)];
      fill(extras, viewers.element, resultLinks(contest), editing.element);
      const controls = (/** @type {HTMLElement} */ tools) => contestControls(tools, live, contest);
      return together(
        viewers.stop,
        editing.stop,
        mountContest(inner, live, { contest, controls, invite: (names) => invite(live, names) }),
      );
    });
  }
  live.watch("class", draw);
  return page.close;
}

/** @param {ContestEntry} contest @returns {[string, string]} */
function describe({ id, name, created, phase }) {
  return [id, `${name} (${formatDate(created)}${phase === "final" ? ", over" : ""})`];
}

/** @param {string} contest */
function resultLinks(contest) {
  const results = ["CSV", "JSON"].map((format) => linkButton(format, `results/${contest}.${format.toLowerCase()}`));
  return [linkButton("Team reports", `reports/${contest}`), ...results];
}

/** @param {Live} live @param {string} contest */
function viewLinkMenu(live, contest) {
  const url = el("code", { class: "url" });
  const make = button("Make a read-only link", () => give(live, "MakeLink", { role: "viewer", contest }));
  const stop = live.watch("invitation", (view) => {
    setText(url, Object.entries(view?.links ?? {}).findLast(([, link]) => link.contest === contest)?.[0] ?? "");
    url.hidden = !url.textContent;
    make.hidden = !url.hidden;
  });
  return { element: menu("Link for viewers", [url, make]), stop };
}

/** @param {Live} live @param {string} contest */
function editMenu(live, contest) {
  const entry = () => live.newest("class")?.contests[contest];
  const name = nameInput("Name of the contest");
  const rename = form("Rename", [name], () => live.call("RenameContest", { contest, name: name.value }));
  const question = () => `Delete ${entry()?.name}, with its results, points and links? The teams’ rooms stay.`;
  const remove = button("Delete contest", () => confirmed(question()) && give(live, "DeleteContest", { contest }));
  const why = el("p", { class: "muted" }, "It can be deleted once it is over.");
  const stop = live.watch("class", () => {
    name.show(entry()?.name ?? "");
    why.hidden = entry()?.phase === "lobby" || entry()?.phase === "final";
    remove.disabled = !why.hidden;
  });
  return { element: menu("Rename or delete", [rename, remove, why]), stop };
}
