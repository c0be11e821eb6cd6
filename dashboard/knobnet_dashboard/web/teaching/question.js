/** One question of a lesson. Only the service knows the right answer, and the reason for each choice. */

import { div, el, fill } from "../dom.js";
import { attempt } from "../notices.js";
import { parseNumber } from "../room/format.js";
import { drawInline, drawMarkup } from "./markup.js";

/** @import {RoomContext} from "../room/context.js" */
/** @import {QuestionView} from "../types.js" */

/**
 * @param {RoomContext} context
 * @param {string} lesson
 * @param {QuestionView} question
 * @param {HTMLElement | null} praise takes the verdict on a right answer, and outlasts the question. null: only to read
 */
export function questionForm(context, lesson, question, praise) {
  const verdict = el("div", { class: "guide-verdict problem", role: "status" });
  /** @param {() => number} answer @param {string} wrong @returns {Promise<boolean>} whether it was marked as wrong */
  async function check(answer, wrong) {
    const args = { room: context.room, lesson, question: question.number };
    const marked = await attempt(async () => context.live.call("AnswerLesson", { ...args, answer: answer() }));
    if (!marked || !praise) return false;
    fill(praise, marked.right && [el("b", null, "Right. "), ...drawInline(context, marked.why)]);
    fill(verdict, !marked.right && [el("b", null, wrong), ...drawInline(context, marked.why)]);
    verdict.scrollIntoView({ block: "nearest" });
    return !marked.right;
  }
  const text = div("guide-text guide-asked", drawMarkup(context, question.text));
  if (question.choices.length) {
    const choices = question.choices.map((choice, at) => {
      const onclick = async () => (await check(() => at + 1, "No. ")) && button.classList.add("is-wrong");
      const button = el("button", { class: "guide-text", onclick, disabled: !praise }, drawInline(context, choice));
      return button;
    });
    return el("div", { class: "guide-question", role: "group", "aria-label": "Question" }, text, choices, verdict);
  }
  const input = el("input", { autocomplete: "off", required: true, "aria-label": text.textContent });
  input.placeholder = "Your answer";
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    check(() => parseNumber(input.value, "The answer"), `Not ${input.value}. Try again.`);
  };
  const entry = praise && div("room-row", input, el("button", { class: "primary" }, "Check"));
  return el("form", { class: "guide-question", onsubmit }, text, entry, verdict);
}
