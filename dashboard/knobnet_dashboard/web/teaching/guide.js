/** The guide above the board: the lesson, the coach's word, and the loss over the selected knob. */

import { el } from "../dom.js";
import { showCoach } from "./coach.js";
import { givesGradients } from "./hints.js";
import { showInvitation } from "./invitation.js";
import { showLesson } from "./lesson.js";

/** @import {Scope} from "../room/scope.js" */

/** @param {Scope} scope @param {HTMLElement} element */
export function mountGuide(scope, element) {
  const { context } = scope;
  const [invitation, lesson, coach, curve] = [
    ["invitation", "First steps"],
    ["lesson", "Lesson"],
    ["coach", "Coach"],
    ["curve", "Loss over this knob's range"],
  ].map(([name, label]) => el("section", { class: `card guide-${name}`, "aria-label": label, hidden: true }));
  scope.show(element, invitation, lesson, coach, curve);
  showInvitation(scope, invitation);
  showLesson(scope, lesson);
  const live = () => !context.previewing && context.frame?.hints !== "off";
  scope.rebuild(["frame", "previewing"], live, (inner) => showCoach(inner, coach));
  const enlarged = () => context.panel === "curve" && !context.compact;
  const curved = () => givesGradients(context) && context.shows("curve") && context.selected !== null && !enlarged();
  scope.rebuild(["frame", "controls", "selected", "panel", "compact"], curved, (inner) => {
    inner.reveal(curve);
    inner.load(import("./curve.js"), ({ showCurve }) => showCurve(inner, curve));
  });
}
