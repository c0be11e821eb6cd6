/** The host's buttons for a contest. They are on the stage, so that they work in full screen too. */

import { el, fill } from "../dom.js";
import { give } from "../notices.js";

/** @import {Live} from "../live.js" */
/** @import {Commands, ContestView} from "../types.js" */
/** @typedef {Commands["RunContest"]["args"]["action"]} Action */

/** @type {Record<string, string>} */
const QUESTIONS = {
  end: "End this round now?",
  stop: "Stop the contest and make the results final?",
};

/** @type {Record<Action, string>} */
const LABELS = {
  start: "Next round",
  pause: "Pause",
  resume: "Resume",
  extend: "+1 minute",
  end: "End round",
  reveal: "Reveal",
  stop: "Stop contest",
};

/** @param {ContestView} view @returns {Action[]} the obvious next step first */
function choices({ phase, frozen: standingsHeld }) {
  /** @type {Action[]} Stopping would show the standings. */ const stop = standingsHeld ? [] : ["stop"];
  if (phase === "running" || phase === "paused")
    return [phase === "paused" ? "resume" : "pause", "extend", "end", ...stop];
  if (phase === "ended" && standingsHeld) return ["reveal"];
  return phase === "lobby" || phase === "ended" ? ["start", "stop"] : [];
}

/**
 * @param {HTMLElement} element
 * @param {Live} live
 * @param {string} contest
 * @returns {(view: ContestView) => void}
 */
export function contestControls(element, live, contest) {
  /** @type {Action[]} */ let offered = [];
  /** @type {[round: number, phase: ContestView["phase"]]} */ let shown = [0, "lobby"];

  /** @param {Action} action */
  function run(action) {
    draw();
    give(live, "RunContest", { contest, action, shown });
  }

  /** Asked on the stage, since the browser's own question would end full screen. @param {Action} action */
  function askFirst(action) {
    const yes = el("button", { class: "primary", onclick: () => run(action) }, "Yes");
    fill(element, QUESTIONS[action], yes, el("button", { onclick: draw }, "No"));
    yes.focus();
  }

  function draw() {
    const buttons = offered.map((action, at) => {
      const onclick = () => (action in QUESTIONS ? askFirst(action) : run(action));
      return el(
        "button",
        { class: at === 0 && "primary", onclick },
        shown[1] === "lobby" && at === 0 ? "Start" : LABELS[action],
      );
    });
    fill(element, buttons);
  }

  return (view) => {
    if (String(offered) === String(choices(view)) && shown[0] === view.round && shown[1] === view.phase) return;
    [offered, shown] = [choices(view), [view.round, view.phase]];
    draw();
  };
}
