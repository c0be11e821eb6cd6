/** The room's lesson: its text, its goal, and the way on. */

import { div, el, fill } from "../dom.js";
import { attempt, give } from "../notices.js";
import { parseNumber } from "../room/format.js";

/** @import {RoomContext} from "../room/context.js" */
/** @import {Scope} from "../room/scope.js" */
/** @import {LessonView, PathStop, RoomLesson} from "../types.js" */

/** @param {Scope} scope @param {HTMLElement} card */
export function showLesson(scope, card) {
  const { context } = scope;
  /** @type {RoomLesson | null} */ let view = null;
  /** @type {number | undefined} */ let begun;
  const acts = () => context.seated || context.status?.role === "host";

  // Only a real change redraws it, so that a half-typed answer survives a classmate's arrival.
  const key = () => view?.lesson && JSON.stringify([view.lesson, view.path, acts()]);
  const check = scope.rebuild(["status"], key, (inner) => {
    if (!view?.lesson) return;
    const { lesson, path } = view;
    inner.reveal(card);
    card.classList.toggle("is-done", lesson.done);
    fill(card, describe(context, lesson, path, acts()));
  });
  const arrived = (/** @type {RoomLesson | null} */ newest) => {
    view = newest;
    const lesson = view?.lesson;
    context.showOnly(lesson?.controls ? [...lesson.controls, "lessons"] : null);
    if (lesson && lesson.run !== begun) context.openPanel(lesson.panel);
    begun = lesson?.run;
    check();
  };
  scope.add(context.live.watch(`rooms/${context.room}/lesson`, arrived));
}

/** @param {RoomContext} context @param {LessonView} lesson @param {PathStop[]} path @param {boolean} acts */
function describe(context, lesson, path, acts) {
  const number = path.findIndex(({ id }) => id === lesson.id) + 1;
  const next = path.find(({ id }) => id === lesson.next);
  const text = (lesson.done && lesson.afterwards) || lesson.text;
  const goOn = () => give(context.live, "StartLesson", { room: context.room, seen: context.run, lesson: lesson.next });
  const summary = el(
    "summary",
    null,
    el("small", null, `Lesson ${number} of ${path.length}`),
    el("h2", null, lesson.title),
  );
  const paragraphs = text.split(/\n\s*\n/).map((paragraph) => el("p", null, paragraph));
  return [
    el("details", { open: true }, summary, paragraphs),
    el("p", { class: "guide-goal", role: "status" }, el("b", null, lesson.done ? "✓ Done " : "Goal "), lesson.goal),
    lesson.question !== null && (acts ? answerForm(context, lesson.question) : el("p", null, lesson.question)),
    lesson.done && acts && next && el("button", { class: "primary", onclick: goOn }, `Next: ${next.title}`),
    lesson.done && !next && el("p", { class: "muted" }, "That was the last lesson."),
  ].map((node) => node || null);
}

/** @param {RoomContext} context @param {string} question */
function answerForm(context, question) {
  const input = el("input", { autocomplete: "off", required: true, "aria-label": question });
  input.placeholder = "Your answer";
  const verdict = el("p", { class: "problem", role: "status" });
  const check = async () =>
    context.live.call("AnswerLesson", { room: context.room, answer: parseNumber(input.value, "The answer") });
  const onsubmit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    const answer = await attempt(check);
    fill(verdict, answer?.right === false && `Not ${input.value}. Try again.`);
  };
  const entry = div("room-row", input, el("button", { class: "primary" }, "Check"));
  return el("form", { onsubmit }, el("p", null, question), entry, verdict);
}
