/** A contest as a team sees it: the countdown, the time left, the rank and the result. */

import { el, setText } from "../dom.js";
import { formatClock, ordinal } from "./format.js";

/** @import {ContestClock} from "../types.js" */
/** @import {Scope} from "./scope.js" */

const HURRY_SECONDS = 30;
const MEDALS = ["🥇", "🥈", "🥉"];

/** @param {Scope} scope @param {HTMLElement} element */
export function mountClock(scope, element) {
  const { context } = scope;
  const time = el("b", { role: "timer", "data-testid": "clock" });
  const rank = el("span", { "data-testid": "rank" });
  const countdown = el("div", { class: "room-countdown", "data-testid": "countdown", role: "status" });
  element.append(time, rank, countdown);

  // The service's clock decides. Between its frames, the page only counts on from the last one.
  /** @type {ContestClock | null} */ let clock = null;
  let arrived = 0;
  const tick = () => {
    element.hidden = clock === null;
    if (clock === null) return;
    const { phase } = clock;
    const ticking = (phase === "running" || phase === "countdown") && context.status?.link === "ready";
    const left = clock.seconds - (ticking ? (performance.now() - arrived) / 1000 : 0);
    const words = {
      lobby: "Waiting for the start",
      countdown: "Get ready",
      running: formatClock(Math.ceil(left)),
      paused: `Paused at ${formatClock(Math.ceil(left))}`,
      ended: "Round over",
      final: "Final result",
    };
    setText(time, words[phase]);
    setText(rank, standing(clock));
    element.dataset.phase = phase;
    element.classList.toggle("is-hurried", phase === "running" && left <= HURRY_SECONDS);
    countdown.hidden = phase !== "countdown";
    if (phase === "countdown") setText(countdown, String(Math.max(1, Math.ceil(left))));
  };
  scope.on(["frame"], () => {
    if (context.previewing) return;
    [clock, arrived] = [context.frame?.clock ?? null, performance.now()];
    tick();
  });
  const timer = setInterval(tick, 200);
  scope.add(() => clearInterval(timer));
}

/** @param {ContestClock} clock */
function standing({ phase, rank, teams, standings_held: held }) {
  if (phase === "lobby" || phase === "countdown" || rank < 1) return "";
  const position = `${ordinal(rank)} of ${teams}`;
  if (held) return `${position} (frozen)`;
  return phase === "ended" || phase === "final" ? `${MEDALS[rank - 1] ?? ""} ${position}`.trim() : position;
}
