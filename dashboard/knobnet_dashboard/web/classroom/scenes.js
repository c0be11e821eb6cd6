/** A contest before and after its rounds: the lobby, the countdown and the podium. */

import { div, el, fill, keyedList } from "../dom.js";
import { counted, formatAchieved, formatClock, formatLoss } from "../room/format.js";
import { shakeUp } from "./shake-up.js";
import { nameChips } from "./stage.js";
import { teamLook } from "./teams.js";

/** @import {ContestView, Standing} from "../types.js" */

/**
 * @typedef {object} Scene One phase of a contest, on the stage.
 * @property {HTMLElement} element
 * @property {(view: ContestView) => void} [update] the service has sent a new view
 * @property {(view: ContestView, left: number) => void} [tick] ten times a second, with the seconds left
 * @property {() => void} [stop]
 * @typedef {(invite?: (names: HTMLElement) => () => void) => Scene} MakeScene
 */

const PODIUM_RANKS = [1, 2, 3];
const TEXT_SIZES = [1, 0.85, 0.72, 0.6, 0.5, 0.42, 0.35]; // em

/** @type {MakeScene} */
export function lobby(invite) {
  const teams = div("lobby-teams");
  const showTeams = keyedList(teams, (room) => {
    const [title, names] = [el("h2", {}), el("ul", { class: "names" })];
    const [element, showNames] = [el("section", {}, title, names), nameChips(names)];
    const update = (/** @type {[Standing, ContestView]} */ [{ team, members }, view]) => {
      const { colour, sign } = teamLook(view, room);
      element.style.setProperty("--team", colour);
      fill(title, `${sign} `, team);
      showNames(members.map(({ name }, at) => [`${at} ${name}`, name]));
    };
    return { element, update };
  });
  return {
    element: div("lobby", el("section", { class: "crowd" }, teams)),
    update: (view) => showTeams(view.standings.map((team) => [team.room, [team, view]])),
    stop: invite?.(teams),
  };
}

/** @type {MakeScene} */
export function countdown() {
  const element = div("countdown");
  return {
    element,
    tick(_view, left) {
      const number = String(Math.max(1, Math.ceil(left)));
      if (element.textContent !== number) fill(element, el("span", {}, number));
    },
  };
}

/** @type {MakeScene} */
export function podium() {
  const element = el("div", { class: "finale", tabindex: 0 }); // it may scroll
  const fit = () => element.querySelectorAll(".podium header").forEach(shrinkToFit);
  const observer = new ResizeObserver(fit);
  observer.observe(element);
  let shown = "";
  return {
    element,
    update(view) {
      if (shown === JSON.stringify(view.standings)) return; // the steps rise once
      shown = JSON.stringify(view.standings);
      const placed = view.standings.filter(({ rank, points }) => points > 0 && PODIUM_RANKS.includes(rank));
      const steps = PODIUM_RANKS.map((rank) => placed.filter((team) => team.rank === rank))
        .filter((teams) => teams.length > 0)
        .map((teams) => podiumStep(teams, view));
      const line = (/** @type {Standing} */ team) =>
        el(
          "li",
          {},
          el("b", {}, placed.length > 0 && `${team.rank}.\u00a0`, team.team, shakeUp(team)),
          el("span", {}, resultText(team, view)),
        );
      const others = view.called_off ? [] : view.standings.filter((team) => !placed.includes(team));
      const why = view.called_off ? "The contest was stopped before it began." : "Nobody played.";
      fill(
        element,
        steps.length > 0
          ? el("ol", { class: "podium" }, steps)
          : el("p", { class: "no-winners" }, `${why} There are no winners.`),
        others.length > 0 && el("ol", { class: "also-ran" }, others.map(line)),
      );
      fit();
    },
    stop: () => observer.disconnect(),
  };
}

/** @param {Standing[]} teams of one rank: those that tie share a step @param {ContestView} view */
function podiumStep(teams, view) {
  const [first] = teams;
  const tied = teams.length > 1;
  const names = teams.map((team) => {
    const { colour, sign } = teamLook(view, team.room);
    const style = `color: color-mix(in srgb, ${colour}, white 25%)`;
    return el("b", { style }, `${sign}\u00a0`, team.team, shakeUp(team));
  });
  const members = first.members.flatMap(({ name }, at) => [at > 0 && ", ", name]);
  const style = `--team: ${tied ? "var(--muted)" : teamLook(view, first.room).colour}; --rank: ${first.rank}`;
  return el(
    "li",
    { style, "data-testid": "podium-step" },
    el(
      "header",
      {},
      el("p", { class: "podium-teams" }, names),
      el("small", {}, tied ? `${teams.length} teams tied` : members),
    ),
    el("div", {}, el("span", {}, first.rank), el("small", {}, resultText(first, view)), tieBreak(first, view)),
  );
}

/** Makes a box's text smaller until all of it shows. @param {Element} box */
function shrinkToFit(box) {
  for (const size of TEXT_SIZES) {
    /** @type {HTMLElement} */ (box).style.fontSize = `${size}em`;
    if (box.scrollHeight <= box.clientHeight + 1) return;
  }
}

/** Why a team stands above another that has as many points. @param {Standing} team @param {ContestView} view */
function tieBreak({ points, rank }, { rounds, standings }) {
  const broken = rounds.length > 1 && standings.some((other) => other.points === points && other.rank > rank);
  return broken && el("small", { class: "podium-note" }, "better in the later round");
}

/** @param {Standing} team @param {ContestView} view */
function resultText({ points, solved, seconds, moves, loss, public_rank, lap_seconds }, { rounds, scoring }) {
  if (points === 0) return "nobody joined";
  if (rounds.length > 1) return counted(points, "point");
  if (lap_seconds !== null) return `lap in ${lap_seconds.toFixed(2)} s`;
  const [{ full_marks: fullMarks }] = rounds;
  if (fullMarks) return `${scoring === "lap" ? "no lap, " : ""}${formatAchieved(loss, fullMarks)}`;
  if (public_rank !== null) return `hidden loss ${formatLoss(loss)}`;
  if (!solved || seconds === null) return `loss ${formatLoss(loss)}`;
  return `solved in ${scoring === "moves" ? counted(moves, "move") : formatClock(seconds)}`;
}
