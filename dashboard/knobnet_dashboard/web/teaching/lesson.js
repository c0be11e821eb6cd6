/** The room's lesson: its text, its goal, its questions, and the way on. */

import { div, el, fill } from "../dom.js";
import { give } from "../notices.js";
import { drawInline, drawMarkup } from "./markup.js";
import { questionForm } from "./question.js";

/** @import {RoomContext} from "../room/context.js" */
/** @import {Scope} from "../room/scope.js" */
/** @import {LessonView, OwnPath, PathStop, RoomLesson} from "../types.js" */

/** @param {Scope} scope @param {HTMLElement} card */
export function showLesson(scope, card) {
  const { context } = scope;
  /** @type {RoomLesson | null} */ let view = null;
  const own = () => (context.seated && view?.boards[context.status?.board ?? ""]) || null;
  const praise = el("div", { class: "guide-verdict", role: "status" });

  // Only a real change redraws it, so that a half-typed answer survives a classmate's arrival.
  const key = () => view?.lesson && JSON.stringify([view.lesson, view.path, own()]);
  const check = scope.rebuild(["status"], key, (inner) => {
    if (!view?.lesson) return;
    const { lesson, path } = view;
    const focused = card.contains(document.activeElement);
    inner.reveal(card);
    card.classList.toggle("is-reached", lesson.reached);
    fill(card, describe(context, lesson, path, own(), praise));
    if (focused) card.querySelector("summary")?.focus({ preventScroll: true });
    if (lesson.reached) card.scrollIntoView({ block: "nearest" });
  });
  const arrived = (/** @type {RoomLesson | null} */ newest) => {
    view = newest;
    const lesson = view?.lesson;
    // The host's way to the gradients stands in for the panels that the hints keep back.
    const locked = lesson?.controls?.some((control) => control === "curve" || control === "backprop") ? ["locked"] : [];
    const forMistakes = lesson?.controls?.includes("mistakes") ? ["forward"] : [];
    context.showOnly(lesson?.controls ? [...lesson.controls, ...locked, ...forMistakes, "lessons"] : null);
    if (lesson && lesson.run !== context.lessonRun) {
      context.openPanel(lesson.panel);
      fill(praise);
    }
    context.set({ lessonRun: lesson?.run ?? null });
    check();
  };
  scope.add(context.live.watch(`rooms/${context.room}/lesson`, arrived));
}

/**
 * @param {RoomContext} context @param {LessonView} lesson @param {PathStop[]} path
 * @param {OwnPath | null} own null for somebody who only watches
 * @param {HTMLElement} praise
 */
function describe(context, lesson, path, own, praise) {
  const place = `Lesson ${path.findIndex(({ id }) => id === lesson.id) + 1} of ${path.length}`;
  const next = path.find(({ id }) => id === lesson.next);
  const finished = own?.finished.includes(lesson.id) ?? false;
  const question = lesson.questions.find(({ number }) => !own || number === (own.question ?? 0));
  const done = lesson.reached && finished;
  const goOn = () => give(context.live, "StartLesson", { room: context.room, seen: context.run, lesson: lesson.next });

  const heading = [el("small", null, place, finished && !done && " · ✓ finished before"), el("h2", null, lesson.title)];
  const closing = lesson.reached && question;
  const text = lesson.afterwards.length && !(closing && own) ? lesson.afterwards : lesson.text;
  const open = !(closing && lesson.goal && text === lesson.text); // the question takes the text's place
  const count = lesson.questions.length;
  const status = lesson.reached
    ? [
        el("b", null, done ? "✓ Done " : lesson.goal && "✓ Goal reached "),
        closing && own && (count > 1 ? `Question ${question.number} of ${count}` : "One last question"),
        !closing && lesson.goal && drawInline(context, lesson.goal),
      ]
    : [el("b", null, "Goal "), drawInline(context, lesson.goal ?? []), el("small", null, lesson.rule)];
  return [
    el("details", { open }, el("summary", null, heading), div("guide-text", drawMarkup(context, text))),
    el("div", { class: "guide-goal guide-text", role: "status" }, ...status.map((part) => part || null)),
    praise,
    question && questionForm(context, lesson.id, question, own && praise),
    done && next && el("button", { class: !question && "primary", onclick: goOn }, "Next: ", next.title),
    done && !next && el("p", { class: "muted" }, "That was the last lesson."),
  ];
}
