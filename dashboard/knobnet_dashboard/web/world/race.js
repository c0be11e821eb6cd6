/** A round on a track, on the projector: all teams' cars while they tune, and the final on the unseen track. */

import { ranking } from "../classroom/leaderboard.js";
import { teamLook } from "../classroom/teams.js";
import { div, el, fill, keyedList, setText } from "../dom.js";
import { formatNumber } from "../room/format.js";
import { Grid } from "./grid.js";
import { Playback, prefersStill } from "./playback.js";

/** @import {MakeScene, Scene} from "../classroom/scenes.js" */
/** @import {Live} from "../live.js" */
/** @import {ContestView, Phase, Race} from "../types.js" */
/** @import {Entrant} from "./grid.js" */

const LIGHTS_SECONDS = 3;
const FLAG_SECONDS = 4; // between the end of the final and the results
const MOST_LISTED = 12;

/**
 * @param {Live} live
 * @param {string} contest
 * @param {Record<Phase, MakeScene>} usual
 * @returns {(view: ContestView) => MakeScene | null} the scene that takes the usual one's place, if any
 */
export function raceScenes(live, contest, usual) {
  const tuning = () => practice(live, contest);
  const finals = { ended: () => final(live, contest, usual.ended), final: () => final(live, contest, usual.final) };
  return ({ rounds, round, phase, frozen, called_off }) => {
    if (!rounds[round].has_laps || called_off || phase === "lobby" || phase === "countdown") return null;
    return !frozen && (phase === "ended" || phase === "final") ? finals[phase] : tuning;
  };
}

/** While the teams tune: their cars, beside the leaderboard. @param {Live} live @param {string} contest @returns {Scene} */
function practice(live, contest) {
  const [grid, list] = [new Grid(), ranking()];
  /** @type {ContestView | undefined} */ let view;
  const playback = new Playback(() => {
    const standings = view?.rounds[view.round].standings ?? [];
    const places = standings.map(({ room, rank }) => ({ room, place: rank }));
    if (view) grid.draw(view, places, prefersStill() ? Infinity : playback.time);
  }, 1.5);
  const unwatch = live.watch(`races/${contest}`, (race) => {
    if (!race || race.final) return;
    playback.resize(grid.load(race));
    if (!playback.playing && !prefersStill()) playback.play();
  });
  const observer = new ResizeObserver(() => playback.refresh());
  observer.observe(grid.canvas);
  return {
    element: div("circuit", div("circuit-track", grid.canvas), list.element),
    update(newest) {
      view = newest;
      list.update(view);
      playback.refresh();
    },
    stop() {
      unwatch();
      playback.stop();
      observer.disconnect();
    },
  };
}

/**
 * The final is played once, and then the results take its place.
 * @param {Live} live
 * @param {string} contest
 * @param {() => Scene} makeResults
 * @returns {Scene}
 */
function final(live, contest, makeResults) {
  const grid = new Grid();
  const banner = el("p", { class: "circuit-banner", role: "status" }, "The final, on a track that nobody has seen");
  const lights = div("circuit-lights");
  const list = el("ol", { class: "ranking circuit-order", "aria-label": "Positions" });
  const showRows = keyedList(list, makeRow);
  const racing = div("circuit is-final", banner, div("circuit-track", grid.canvas, lights), list);
  const button = el("button", { class: "circuit-switch", onclick: () => (results ? start() : finish()) });
  const element = div("circuit-final");
  /** @type {ContestView | undefined} */ let view;
  /** @type {Race | undefined} */ let race;
  /** @type {Scene | undefined} */ let results;
  const byLap = () => view?.scoring === "lap";

  function start() {
    results?.stop?.();
    results = undefined;
    setText(button, "Skip to the results");
    fill(element, racing, button);
    if (race) playback.play(-LIGHTS_SECONDS);
  }

  function finish() {
    playback.pause();
    if (results) return;
    results = makeResults();
    setText(button, "Watch the race");
    fill(element, results.element, button);
    if (view) results.update?.(view);
  }

  function show() {
    if (!view || !race || results) return;
    const { time, clock, seconds } = playback;
    const order = positions(view, grid.entrants, time, byLap());
    const places = order.map(({ room }, at) => ({ room, place: at + 1 }));
    grid.draw(view, places, time);
    const listed = order.slice(0, MOST_LISTED);
    const [shownView, { length }] = [view, race.scenery ?? { length: 1 }];
    list.style.setProperty("--rows", String(Math.max(listed.length + 1, 7)));
    showRows(listed.map((entrant, at) => [entrant.room, rowOf(shownView, entrant, at, time, byLap())]));
    const lap = 1 + Math.floor(Math.max(0, order[0]?.path.at(time)[2] ?? 0) / length);
    const lapText = byLap() ? "One lap" : `Lap ${lap}`;
    const state = clock < 0 ? "The final, on a track that nobody has seen" : clock < seconds ? lapText : "Finish";
    setText(banner, state);
    setText(lights, clock < 0 ? String(Math.ceil(-clock)) : "");
  }

  const playback = new Playback(show, FLAG_SECONDS, finish);
  if (prefersStill()) finish();
  else start();
  const unwatch = live.watch(`races/${contest}`, (newest) => {
    if (!newest?.final || race) return;
    race = newest;
    grid.load(race);
    const ends = race.racers.map(({ course, lap_seconds: lap }) => (byLap() && lap !== null ? lap : course.seconds));
    playback.resize(Math.max(0, ...ends));
    if (!race.scenery) finish();
    else if (!results) start();
  });
  return {
    element,
    update(newest) {
      view = newest;
      results?.update?.(view);
    },
    tick: (newest, left) => results?.tick?.(newest, left),
    stop() {
      unwatch();
      playback.stop();
      results?.stop?.();
    },
  };
}

/**
 * Who is ahead at a moment. Once no car moves, this is the round's ranking, which also settles ties.
 * @param {ContestView} view @param {Map<string, Entrant>} entrants @param {number} time @param {boolean} byLap
 */
function positions(view, entrants, time, byLap) {
  const ranked = view.rounds[view.round].standings.flatMap(({ room }) => entrants.get(room) ?? []);
  const home = (/** @type {Entrant} */ { lap }) => (byLap && lap !== null && time >= lap ? lap : Number.MAX_VALUE);
  const ahead = (/** @type {Entrant} */ one, /** @type {Entrant} */ other) =>
    home(one) - home(other) || other.path.at(time)[2] - one.path.at(time)[2];
  if (time === 0) return [...entrants.values()];
  return ranked.every((each) => time >= Math.min(home(each), each.path.seconds)) ? ranked : ranked.sort(ahead);
}

/** @param {ContestView} view @param {Entrant} entrant @param {number} at @param {number} time @param {boolean} byLap */
function rowOf(view, { room, path, crashed, lap }, at, time, byLap) {
  const lapped = lap !== null && time >= lap;
  const home = byLap && lapped;
  const out = crashed && time >= path.seconds && !home;
  const name = view.standings.find((team) => team.room === room)?.team ?? room;
  const { colour, sign } = teamLook(view, room);
  const result = home ? `${formatNumber(lap, 2)} s` : `${formatNumber(Math.max(0, path.at(time)[2]), 0)} m`;
  const detail = out ? "crashed" : lapped && !home ? `lap ${formatNumber(lap, 1)} s` : "";
  return { at, colour, out, texts: [String(at + 1), sign, name, result, detail] };
}

function makeRow() {
  const cells = ["rank", "sign", "team", "result", "detail"].map((cell) => el("span", { class: `row-${cell}` }));
  const element = el("li", { "data-testid": "position" }, cells);
  const update = (/** @type {ReturnType<typeof rowOf>} */ { at, colour, out, texts }) => {
    element.style.cssText = `--row: ${at}; --column: 0; --team: ${colour}`;
    element.classList.toggle("is-out", out);
    element.setAttribute("aria-posinset", String(at + 1));
    for (const [index, cell] of cells.entries()) setText(cell, texts[index]);
  };
  return { element, update };
}
