/** A round as it happens: the teams slide past each other, beside their loss curves. */

import { div, el, fill, keyedList, setText, stretchedChart, svg } from "../dom.js";
import { counted, formatAchieved, formatClock, formatLoss, formatLossTick } from "../room/format.js";
import { stepPath } from "./figures.js";
import { shakeUpText } from "./shake-up.js";
import { teamLook } from "./teams.js";

/** @import {ContestView, RoundView, Standing} from "../types.js" */
/** @import {MakeScene} from "./scenes.js" */

const HEADROOM = 1.15; // above the starting loss; a team that makes things far worse does not flatten the others
const MOST_ROWS = 12; // more teams than this stand in two columns
const LEAST_SECONDS = 30;
/** What a result is called where there is no test data. */
const IN_A_WORLD = new Map([
  ["hidden", "final"],
  ["test", "now"],
]);

/** @type {MakeScene} */
export function leaderboard() {
  const [list, chart] = [ranking(), curves()];
  return { element: div("race", list.element, chart.element), update: list.update, tick: chart.draw };
}

/** The teams of the present round, best first. */
export function ranking() {
  const list = el("ol", { class: "ranking", "aria-label": "Leaderboard" });
  const showRows = keyedList(list, makeRow);
  return {
    element: list,
    /** @param {ContestView} view */
    update(view) {
      const { standings } = view.rounds[view.round];
      list.classList.toggle("many", standings.length > MOST_ROWS);
      list.style.setProperty("--rows", String(Math.max(rowsFor(standings), 5)));
      showRows(standings.map((team) => [team.room, [team, view]]));
    },
  };
}

/** @param {Standing[]} standings */
function rowsFor({ length }) {
  return length > MOST_ROWS ? Math.ceil(length / 2) : length;
}

/** @param {RoundView} round */
function startingLoss(round) {
  return Math.max(0, ...round.standings.map(({ curve }) => curve[0]?.[1] ?? 0));
}

function makeRow() {
  const cells = ["bar", "rank", "sign", "team", "result", "detail"].map((cell) => el("span", { class: `row-${cell}` }));
  const element = el("li", { "data-testid": "standing" }, cells);
  return { element, update: (/** @type {[Standing, ContestView]} */ [team, view]) => fillRow(element, team, view) };
}

/** @param {HTMLElement} row @param {Standing} standing @param {ContestView} view */
function fillRow(row, standing, view) {
  const { rank, team, room, loss, seconds, moves, parameters, lap_seconds: lap } = standing;
  const raced = view.scoring === "lap" && view.rounds[view.round].has_laps;
  const tested = standing.public_rank !== null ? "hidden" : parameters !== null ? "test" : "best";
  const lossName = raced ? (lap === null ? "" : "lap") : tested;
  const solved = standing.solved && lossName === "best";
  const round = view.rounds[view.round];
  const position = round.standings.indexOf(standing);
  const rows = rowsFor(round.standings);
  const { colour, sign } = teamLook(view, room);
  const progress = solved ? 1 : Math.max(0, 1 - loss / (startingLoss(round) || 1));
  const measured = round.full_marks ? formatAchieved(loss, round.full_marks) : formatLoss(loss);
  const reached = solved && seconds !== null ? `✓ ${formatClock(seconds)}` : measured;
  const result = raced ? (lap === null ? "no lap" : `${lap.toFixed(2)} s`) : reached;
  const total = view.rounds.length > 1 && view.phase === "ended" && view.standings.find((one) => one.room === room);
  const spent = parameters === null ? counted(moves, "move") : counted(parameters, "parameter");
  const effort = standing.points === 0 ? "nobody joined" : shakeUpText(standing) || spent;
  const detail = total ? `${counted(total.points, "point")} so far` : effort;
  const texts = ["", String(rank), sign, team, result, detail];
  row.style.cssText = `--row: ${position % rows}; --column: ${Math.floor(position / rows)}; --team: ${colour}; --progress: ${progress}`;
  row.classList.toggle("solved", solved);
  row.querySelector(".row-result")?.setAttribute("data-of", (round.full_marks && IN_A_WORLD.get(lossName)) || lossName);
  row.setAttribute("aria-posinset", String(position + 1));
  for (const [i, cell] of [...row.children].entries()) setText(cell, texts[i]);
}

/** In a world, curves rise toward the goal. @param {[number, number][]} curve @returns {[number, number][]} */
function achieved(curve) {
  return curve.map(([at, loss]) => [at, 1 - loss]);
}

function curves() {
  const plot = stretchedChart();
  const heads = div("curve-heads");
  const [top, end, note] = [el("span", {}), el("span", {}), el("span", {})];
  const element = el(
    "figure",
    { class: "curves", "aria-label": "Each team's result over the round" },
    top,
    div("curve-plot", plot, heads),
    el("figcaption", {}, el("span", {}, "0"), note, end),
  );

  /** @param {ContestView} view @param {number} left */
  function draw(view, left) {
    const round = view.rounds[view.round];
    const last = Math.max(0, ...round.standings.map(({ curve }) => curve.at(-1)?.[0] ?? 0));
    const now = view.frozen || view.phase === "ended" ? last : round.seconds - left;
    const span = Math.max(1, Math.ceil((now * 1.2) / LEAST_SECONDS)) * LEAST_SECONDS;
    const seconds = Math.min(round.seconds, span);
    const fullMarks = round.full_marks;
    const frame = { seconds, highest: fullMarks ? 1 : startingLoss(round) * HEADROOM, now };
    const teams = round.standings
      .filter(({ curve }) => curve.length)
      .map(({ room, curve }) => ({ room, curve: fullMarks ? achieved(curve) : curve }))
      .reverse(); // the leader is drawn on top
    const rival = round.rival?.filter(([at]) => at <= now);
    fill(
      plot,
      rival && svg("path", { class: "rival", d: stepPath(rival, frame) }),
      teams.map(({ room, curve }) => svg("path", { stroke: teamLook(view, room).colour, d: stepPath(curve, frame) })),
    );
    const signs = teams.map(({ room, curve }) => {
      const [x, y] = [Math.min(1, now / seconds), Math.min(1, curve[curve.length - 1][1] / frame.highest)];
      const { colour, sign } = teamLook(view, room);
      return el("span", { style: `left: ${100 * x}%; bottom: ${100 * y}%; color: ${colour}` }, sign);
    });
    fill(heads, signs);
    setText(top, fullMarks ? formatAchieved(0, fullMarks) : `Loss ${formatLossTick(frame.highest)}`);
    setText(end, formatClock(seconds));
    setText(note, round.rival ? "Dashed: gradient descent, not ranked" : "");
  }

  return { element, draw };
}
