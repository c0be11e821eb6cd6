/** The model writes on, one token after another. */

import { div, el, fill, setText } from "../dom.js";
import { attempt } from "../notices.js";

/** @import {Scope} from "../room/scope.js" */
/** @import {Continuation} from "../types.js" */
/** @import {Study} from "./study.js" */

/** @type {Continuation} */
const NOTHING = { written: [], text: "", ended: false };

/** @param {Scope} scope @param {HTMLElement} element @param {Study} study */
export function mountWriting(scope, element, study) {
  let [continuation, subject] = [NOTHING, ""];
  /** @type {symbol | null} The writing that is under way. */ let turn = null;
  const temperature = el("input", { type: "range", min: 0, max: 2, step: 0.1, oninput: () => study.set({}) });
  temperature.value = "0.8";
  const write = async () => {
    const mine = Symbol();
    [turn, continuation] = turn ? [null, continuation] : [mine, NOTHING];
    while (turn === mine && !continuation.ended && !scope.closed) {
      study.set({});
      const more = { moment: study.moment, written: continuation.written, temperature: temperature.valueAsNumber };
      const longer = await attempt(() => scope.context.live.call("WriteOn", { ...study.subject, ...more }));
      if (turn !== mine || !longer) break;
      continuation = longer;
    }
    if (turn === mine) turn = null;
    study.set({});
  };
  const [start, reading] = [el("button", { class: "primary", onclick: write }), el("b")];
  const story = el("p", { class: "language-story", "data-testid": "continuation" });
  const controls = div("language-writing", start, el("label", null, "Temperature", temperature), reading);
  const about = el("p", { class: "muted" });
  scope.show(element, controls, story, about);

  study.paint(scope, ["frame", "status"], () => {
    const now = JSON.stringify([study.subject, study.mayTalk]);
    if (now !== subject) [continuation, turn, subject] = [NOTHING, null, now];
    controls.hidden = story.hidden = !study.mayTalk;
    setText(start, turn ? "Stop" : continuation.text ? "Write again" : "Write on");
    setText(reading, temperature.valueAsNumber.toFixed(1));
    fill(story, el("span", null, study.text ?? study.aim?.text), el("mark", null, continuation.text));
    const how =
      "At 0 it always takes the likeliest token. Higher, it takes chances. It may write anything, true or not.";
    setText(about, study.mayTalk ? how : "Your own texts and continuations are off until the host allows them.");
  });
}
