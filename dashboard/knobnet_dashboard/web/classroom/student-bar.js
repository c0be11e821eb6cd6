/** What a student's page offers besides the room: their personal code, and the way to their own room and back. */

import { el, fill } from "../dom.js";
import { give } from "../notices.js";

/** @import {Live} from "../live.js" */

/** @param {string} path one of the dashboard's public routes */
export function siteUrl(path) {
  return new URL(`../../${path}`, import.meta.url).href;
}

/** @param {Live} live */
export function studentBar(live) {
  const bar = el("nav", { class: "student-bar", "aria-label": "Your seat", hidden: true });
  let drawn = "";
  live.onStatus(({ link, student, name, room }) => {
    bar.hidden = link === "revoked" || !student;
    const state = JSON.stringify([student, name, !room]);
    if (!student || state === drawn) return;
    drawn = state;
    const on = student.step === "leave";
    const onclick = () => give(live, "SetHomework", { on });
    const urgent = on ? !room && !student.class_is_on : true;
    fill(
      bar,
      el("span", { class: "muted" }, el("bdi", null, name), " · ", el("bdi", null, student.classroom)),
      student.step &&
        el("button", { class: urgent && "primary", onclick }, on ? "Work on my own" : "Back to the class"),
      el("a", { href: siteUrl("me") }, "My code"),
      !student.class_is_on && el("a", { href: siteUrl("join") }, "Join another class"),
    );
  });
  return bar;
}
