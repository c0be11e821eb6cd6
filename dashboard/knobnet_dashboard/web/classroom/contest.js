/** A contest on the projector: lobby, countdown, leaderboard and podium. */

import { listOf } from "../direction.js";
import { div, el, fill, loadStyle, setText, together } from "../dom.js";
import { formatClock, ordinal } from "../room/format.js";
import { leaderboard } from "./leaderboard.js";
import { countdown, lobby, podium } from "./scenes.js";
import { mountStage } from "./stage.js";

/** @import {Live} from "../live.js" */
/** @import {ContestView, Phase} from "../types.js" */
/** @import {MakeScene, Scene} from "./scenes.js" */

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
 * @param {object} options
 * @param {string} options.contest
 * @param {string | null} [options.room] a player's team
 * @param {(tools: HTMLElement) => (view: ContestView) => void} [options.controls] makes the host's buttons
 * @param {(names: HTMLElement) => () => void} [options.invite] shows the host's join code in the lobby
 * @returns {() => void}
 */
export function mountContest(element, live, { contest, room, controls, invite }) {
  loadStyle(new URL("./contest.css", import.meta.url));
  const stage = mountStage(element);
  const [name, round] = [el("h1", {}), el("p", {})];
  const held = el("span", { class: "contest-held", hidden: true }, "Leaderboard frozen");
  const phase = el("span", { class: "contest-phase", "data-testid": "contest-phase", "aria-live": "polite" });
  const clock = el("span", { class: "contest-clock", role: "timer" });
  const sceneBox = div("contest-scene");
  const rules = el("ul", { class: "contest-rules", "aria-label": "Rules" });
  const header = el("header", { class: "contest-header" }, el("div", {}, name, round), held, phase, clock);
  const own = el("p", { class: "contest-own", "data-testid": "own-team" });
  stage.body.append(header, own, sceneBox, rules);
  const showControls = controls?.(stage.tools);
  /** @type {ContestView | undefined} */ let view;
  /** @type {Scene | undefined} */ let scene;
  /** @type {MakeScene | undefined} */ let made;
  /** @type {((view: ContestView) => MakeScene | null) | undefined} */ let races;
  let stopped = false;
  let [received, ticking] = [0, false];

  /** The service's clock decides. Between its messages the time is counted on here, but not while it is away. */
  function tick() {
    if (!view || !ticking) return;
    const runs = view.phase === "running" || view.phase === "countdown";
    const left = Math.max(0, view.seconds - (runs ? (performance.now() - received) / 1000 : 0));
    setText(clock, view.phase === "running" || view.phase === "paused" ? formatClock(Math.ceil(left)) : "");
    clock.classList.toggle("hurry", view.phase === "running" && left <= HURRY_SECONDS);
    scene?.tick?.(view, left);
  }

  async function loadRaces() {
    const style = loadStyle(new URL("../world/race.css", import.meta.url));
    const [{ raceScenes }] = await Promise.all([import("../world/race.js"), style]);
    races ??= raceScenes(live, contest, SCENES);
    if (!stopped) show(live.newest(`contests/${contest}`));
  }

  /** @param {ContestView | null} newest */
  function show(newest) {
    if (!newest) return;
    if (!races && newest.rounds.some((each) => each.has_laps)) return void loadRaces();
    const wanted = races?.(newest) ?? SCENES[newest.phase];
    if (wanted !== made) {
      scene?.stop?.();
      made = wanted;
      scene = wanted(invite);
      fill(sceneBox, scene.element);
    }
    view = newest;
    [received, ticking] = [performance.now(), true];
    const titles = view.rounds.map(({ title }) => title);
    const number = titles.length > 1 ? `Round ${view.round + 1} of ${titles.length}: ` : "";
    setText(name, view.name);
    setText(
      round,
      view.phase === "lobby" || view.phase === "final" ? listOf(titles, " · ") : number + titles[view.round],
    );
    const team = view.standings.find((one) => one.room === room);
    const tied = view.standings.filter((one) => one.rank === team?.rank).length > 1;
    const standing = team && `${tied ? "share" : "are"} ${ordinal(team.rank)} of ${view.standings.length}`;
    setText(own, team && !view.called_off ? `${team.team}: you ${standing}` : "");
    setText(phase, view.called_off ? "Called off" : (PHASES[view.phase] ?? ""));
    if (rules.textContent !== view.rules.join("")) fill(rules, ...view.rules.map((rule) => el("li", {}, rule)));
    held.hidden = !view.frozen;
    sceneBox.classList.toggle("is-held", view.frozen);
    scene?.update?.(view);
    showControls?.(view);
    tick();
  }

  const timer = setInterval(tick, 100);
  return together(
    live.watch(`contests/${contest}`, show),
    live.onStatus(({ link }) => {
      ticking &&= link === "ready";
    }),
    () => clearInterval(timer),
    () => (stopped = true),
    () => scene?.stop?.(),
    stage.stop,
  );
}
