/** A contest on the projector: lobby, countdown, leaderboard and podium, and the host's controls. */

import { el, fill, loadStyle, setText } from "../dom.js";
import { ordinal } from "../room/format.js";
import { contestControls } from "./controls.js";
import { clockText } from "./figures.js";
import { leaderboard } from "./leaderboard.js";
import { countdown, lobby, podium } from "./scenes.js";
import { mountStage, together } from "./stage.js";

/** @import {ContestView, Live, Phase} from "../types.js" */
/** @import {Invitation, MakeScene, Scene} from "./types.js" */

/** @type {Record<Phase, MakeScene>} */
const SCENES = { lobby, countdown, running: leaderboard, paused: leaderboard, ended: leaderboard, final: podium };
/** @type {Partial<Record<Phase, string>>} */
const PHASES = {
  lobby: "Lobby",
  countdown: "Get ready",
  paused: "Paused",
  ended: "Round over",
  final: "Final results",
};
const HURRY_SECONDS = 10;

/**
 * @param {HTMLElement} element
 * @param {Live} live
 * @param {{contest: string, invitation?: Invitation, room?: string | null}} options only the host has an invitation,
 *   and only a player a room
 * @returns {() => void}
 */
export function mountContest(element, live, { contest, invitation, room }) {
  loadStyle(new URL("./contest.css", import.meta.url));
  const stage = mountStage(element, live);
  const [name, round] = [el("h1", {}), el("p", {})];
  const frozen = el("span", { class: "contest-frozen", hidden: true }, "Leaderboard frozen");
  const phase = el("span", { class: "contest-phase", "data-testid": "contest-phase", "aria-live": "polite" });
  const clock = el("span", { class: "contest-clock", role: "timer" });
  const place = el("div", { class: "contest-scene" });
  const rules = el("ul", { class: "contest-rules", "aria-label": "Rules" });
  const header = el("header", { class: "contest-header" }, el("div", {}, name, round), frozen, phase, clock);
  const own = el("p", { class: "contest-own", "data-testid": "own-team" });
  stage.body.append(header, own, place, rules);
  const controls = invitation && contestControls(stage.tools, live, contest);
  /** @type {ContestView | undefined} */ let view;
  /** @type {Scene | undefined} */ let scene;
  let [received, ticking] = [0, false];

  /** The service's clock decides. Between its messages the time is counted on here, but not while it is away. */
  function tick() {
    if (!view || !ticking) return;
    const runs = view.phase === "running" || view.phase === "countdown";
    const left = Math.max(0, view.seconds - (runs ? (performance.now() - received) / 1000 : 0));
    setText(clock, view.phase === "running" || view.phase === "paused" ? clockText(Math.ceil(left)) : "");
    clock.classList.toggle("hurry", view.phase === "running" && left <= HURRY_SECONDS);
    scene?.tick?.(view, left);
  }

  /** @param {ContestView | null} newest */
  function show(newest) {
    if (!newest) return;
    if (!view || SCENES[view.phase] !== SCENES[newest.phase]) {
      scene?.stop?.();
      scene = SCENES[newest.phase]({ live, invitation });
      fill(place, scene.element);
    }
    view = newest;
    [received, ticking] = [performance.now(), true];
    const titles = view.rounds.map(({ title }) => title);
    const number = titles.length > 1 ? `Round ${view.round + 1} of ${titles.length}: ` : "";
    setText(name, view.name);
    setText(round, view.phase === "lobby" || view.phase === "final" ? titles.join(" · ") : number + titles[view.round]);
    const team = view.standings.find((one) => one.room === room);
    const tied = view.standings.filter((one) => one.rank === team?.rank).length > 1;
    setText(own, team ? `${team.team}: you ${tied ? "share" : "are"} ${ordinal(team.rank)} of ${view.standings.length}` : "");
    setText(phase, PHASES[view.phase] ?? "");
    if (rules.textContent !== view.rules.join(""))
      fill(
        rules,
        view.rules.map((rule) => el("li", {}, rule)),
      );
    frozen.hidden = !view.frozen;
    place.classList.toggle("frozen", view.frozen);
    scene?.update?.(view);
    controls?.update(view);
    tick();
  }

  const timer = setInterval(tick, 100);
  return together(
    live.watch(`contests/${contest}`, show),
    live.onStatus(({ link }) => {
      ticking &&= link === "ready";
    }),
    () => clearInterval(timer),
    () => scene?.stop?.(),
    stage.stop,
  );
}
