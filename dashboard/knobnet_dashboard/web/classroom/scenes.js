/** A contest before and after its rounds: the lobby, the countdown and the podium. */

import { el, fill, setText } from "../dom.js";
import { clockText, counted, lossText } from "./figures.js";
import { invitationCard, parts, reconcile, showNames } from "./stage.js";
import { teamLook } from "./teams.js";
import { joinAdvice } from "./welcome.js";

/** @import {ContestView, Standing} from "../types.js" */
/** @import {MakeScene} from "./types.js" */

const PODIUM_RANKS = [1, 2, 3];

/** @type {MakeScene} */
export function lobby({ live, invitation }) {
  const teams = el("div", { class: "lobby-teams" });
  const advice = invitation && joinAdvice(invitation);
  const stop = invitation && live.watch("class", (view) => view && advice?.update(view));
  const crowd = el("section", { class: "crowd" }, advice?.element, teams);
  return {
    element: el("div", { class: "lobby" }, invitation && invitationCard(invitation), crowd),
    update(view) {
      reconcile(
        teams,
        new Map(view.standings.map((team) => [team.room, team])),
        () => el("section", {}, el("h2", {}), el("ul", { class: "names" })),
        (card, { room, team, members }) => {
          const [{ colour, sign }, [title, names]] = [teamLook(view, room), parts(card)];
          card.style.setProperty("--team", colour);
          setText(title, `${sign} ${team}`);
          showNames(names, new Map(members.map(({ name }, i) => [`${i} ${name}`, name])));
        },
      );
    },
    stop() {
      stop?.();
      advice?.stop();
    },
  };
}

/** @type {MakeScene} */
export function countdown() {
  const element = el("div", { class: "countdown" });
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
  const element = el("div", { class: "finale" });
  let shown = "";
  return {
    element,
    update(view) {
      if (shown === JSON.stringify(view.standings)) return; // the steps rise once
      shown = JSON.stringify(view.standings);
      const steps = PODIUM_RANKS.map((rank) => view.standings.filter((team) => team.rank === rank))
        .filter((teams) => teams.length > 0)
        .map((teams) => podiumStep(teams, view));
      const line = (/** @type {Standing} */ team) =>
        el("li", {}, el("b", {}, `${team.rank}. ${team.team}`), el("span", {}, resultText(team, view)));
      const others = view.standings.filter(({ rank }) => !PODIUM_RANKS.includes(rank));
      fill(
        element,
        el("ol", { class: "podium" }, steps),
        others.length > 0 && el("ol", { class: "also-ran" }, others.map(line)),
      );
    },
  };
}

/** @param {Standing[]} teams of one rank: those that tie share a step @param {ContestView} view */
function podiumStep(teams, view) {
  const [first] = teams;
  const tied = teams.length > 1;
  const names = teams.map(({ room, team }) => {
    const { colour, sign } = teamLook(view, room);
    return el("b", { style: `color: ${colour}` }, `${sign} ${team}`);
  });
  const style = `--team: ${tied ? "var(--muted)" : teamLook(view, first.room).colour}; --rank: ${first.rank}`;
  return el(
    "li",
    { style, "data-testid": "podium-step" },
    el("p", { class: "podium-teams" }, names),
    el("small", {}, tied ? `${teams.length} teams tied` : memberNames(first, view).join(", ")),
    el("div", {}, el("span", {}, first.rank), el("small", {}, resultText(first, view)), tieBreak(first, view)),
  );
}

/** Why a team stands above another that has as many points. @param {Standing} team @param {ContestView} view */
function tieBreak({ points, rank }, { rounds, standings }) {
  const broken = rounds.length > 1 && standings.some((other) => other.points === points && other.rank > rank);
  return broken && el("small", { class: "podium-note" }, "better in the later round");
}

/** @param {Standing} team @param {ContestView} view @returns {string[]} all who played for it, in any round */
function memberNames({ room }, { rounds }) {
  const results = rounds.flatMap(({ standings }) => standings.filter((team) => team.room === room));
  return [...new Set(results.flatMap(({ members }) => members.map(({ name }) => name)))];
}

/** @param {Standing} team @param {ContestView} view */
function resultText({ points, solved, seconds, moves, loss }, { rounds, scoring }) {
  if (rounds.length > 1) return counted(points, "point");
  if (!solved || seconds === null) return `loss ${lossText(loss)}`;
  return `solved in ${scoring === "moves" ? counted(moves, "move") : clockText(seconds)}`;
}
