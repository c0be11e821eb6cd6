/** The top of the page: the goal, and how near it the room is. */

import { div, el, setText } from "../dom.js";
import { mountClock } from "./clock.js";
import { counted, formatLoss, formatNumber, formatPercent } from "./format.js";
import { shown } from "./scope.js";

/** @import {Scope} from "./scope.js" */

/** @param {Scope} scope @param {HTMLElement} header @param {HTMLElement | null} themeSwitch */
export function mountHeader(scope, header, themeSwitch) {
  const { context } = scope;
  const [title, room, aim, rule] = [el("h1"), el("span", { class: "pill" }), el("span"), el("span")];
  const goal = el("p", { class: "room-goal" }, aim, " ", rule);
  const solved = el("span", { class: "room-solved", "data-testid": "solved" }, "✓ Solved");
  const [moves, par] = [el("b"), el("small")];
  const accuracy = el("b", { "data-testid": "accuracy" });
  const accuracyFigure = div("room-figure", el("small", null, "Accuracy"), accuracy);
  const loss = el("b", { "data-testid": "live-loss" });
  const trend = el("span", { class: "room-trend" });
  const contest = div("room-contest");
  const lossName = el("span");
  const lossFigure = div("room-figure room-live-loss", el("small", null, trend, " ", lossName), loss);
  const figures = div("room-figures", div("room-figure room-moves", par, moves), accuracyFigure, lossFigure);
  header.append(div("room-title", title, room, solved, themeSwitch), goal, contest, figures);
  mountClock(scope, contest);

  scope.on(["layout"], () => {
    const { layout } = shown(context);
    setText(title, layout.title);
    setText(room, layout.name);
    setText(par, layout.par === null ? "Moves" : `Moves · par ${layout.par}`);
    setText(lossName, layout.has_verdict ? "Loss" : "Moved from the original");
    setText(trend, "");
  });

  // A tab in the background is not painted, but a program that reads the loss still gets the newest.
  scope.on(["frame"], () => loss.setAttribute("data-value", String(shown(context).frame.loss)));

  let before = shown(context).frame;
  const paint = () => {
    const { layout, frame } = shown(context);
    setText(aim, (!context.hasCases && frame.notice) || layout.goal);
    setText(rule, layout.rule);
    setText(loss, formatLoss(frame.loss));
    if (layout.has_verdict && frame.run === before.run && frame.loss !== before.loss) {
      const falling = frame.loss < before.loss;
      setText(trend, falling ? "▼" : "▲");
      trend.title = trend.dataset.way = falling ? "falling" : "rising";
    }
    before = frame;
    setText(moves, formatNumber(frame.moves, 0));
    moves.title = counted(frame.moves, "move");
    solved.hidden = !frame.solved || !(context.shows("board") || context.shows("loss")); // else it is not their doing
    accuracyFigure.hidden = layout.classes === null || frame.accuracy === null;
    setText(accuracy, formatPercent(frame.accuracy ?? 0));
  };
  paint();
  scope.paint(["layout", "frame", "controls"], paint);
}
