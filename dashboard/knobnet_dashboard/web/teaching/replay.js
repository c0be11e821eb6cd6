/** The panel that goes back through a room's moves. The whole page shows the network as it was. */

import { div, el, fill, setText } from "../dom.js";
import { attempt, give } from "../notices.js";
import { counted, formatDate, formatLoss, formatValue } from "../room/format.js";
import { Timeline } from "./timeline.js";

/** @import {Scope} from "../room/scope.js" */
/** @import {MoveList, MoveView, RunEntry} from "../types.js" */

const LISTED = 2000; // moves at a time
const PLAY_MS = 700;
/** @type {Record<string, string>} */
const DEEDS = {
  knob: "turned",
  tune: "set",
  undo: "undid",
  redo: "redid",
  mute: "muted",
  unmute: "brought back",
  train: "trained the network",
  snapshot: "brought back a snapshot",
  load: "loaded a whole network",
  replay: "went back to an earlier move",
};

/** @param {Scope} scope @param {HTMLElement} element */
export function mount(scope, element) {
  new Replay(scope, element);
}

class Replay {
  /** @type {MoveList | null} */ #listing = null;
  /** @type {number | null} The move that is shown; null for the live room. */ #number = null;
  /** @type {number | undefined} */ #player;
  #fetching = false;
  #timeline = new Timeline((number) => this.#scrub(number));
  #runs = el("select", { "aria-label": "Run", onchange: () => this.#openRun(Number(this.#runs.value)) });
  #story = el("p", { class: "teach-story", "aria-live": "polite" });
  #play = el("button", { onclick: () => (this.#player ? this.#pause() : this.#start()) }, "Play");
  #toLive = el("button", { class: "primary", onclick: () => this.#goLive() }, "Back to live");
  #resume = el("button", { onclick: () => this.#continue() }, "Continue from here");

  /** @param {Scope} scope @param {HTMLElement} element */
  constructor(scope, element) {
    const { context } = scope;
    this.scope = scope;
    this.context = context;
    const save = () =>
      attempt(() => context.live.download("ExportMoves", { room: context.room }, `${context.room}-moves.csv`));
    const buttons = div("teach-buttons", this.#resume, this.#toLive, el("button", { onclick: save }, "Download CSV"));
    scope.show(element, div("teach-bar", this.#play, this.#runs, buttons), this.#timeline.element, this.#story);
    scope.add(() => {
      this.#pause();
      context.highlight([]);
      context.preview(null);
    });
    this.#draw();
    const key = () => (context.previewing ? "" : `${context.layout?.run} ${context.frame?.version}`);
    scope.refresh(["frame", "previewing"], key, async () => {
      if (this.#number !== null) return;
      const listing = await context.live.call("ListMoves", { room: context.room, count: LISTED });
      if (this.#number === null) this.#list(listing);
    });
  }

  /** @param {MoveList} listing */
  #list(listing) {
    if (String(listing.runs.map(({ run }) => run)) !== String(this.#listing?.runs.map(({ run }) => run))) {
      const options = listing.runs.map((entry) => new Option(runTitle(entry, listing.runs), `${entry.run}`));
      fill(this.#runs, options);
    }
    this.#listing = listing;
    this.#runs.value = String(listing.run);
    this.#timeline.draw(listing.moves, listing.total, listing.start_loss);
    this.#draw();
  }

  /** @param {number} run @param {number | null} first */
  #listMoves(run, first) {
    return give(this.context.live, "ListMoves", { room: this.context.room, run, first, count: LISTED });
  }

  /** @param {number} run */
  async #openRun(run) {
    this.#pause();
    const listing = await this.#listMoves(run, null);
    if (!listing) return;
    this.#list(listing);
    this.#show(listing.total);
  }

  /** @param {number} number */
  #scrub(number) {
    this.#pause();
    this.#show(number);
  }

  /** @param {number} number While one move is being fetched, only the newest wish is remembered. */
  async #show(number) {
    this.#number = number;
    this.#draw();
    if (this.#fetching || !this.#listing) return;
    const { run } = this.#listing;
    this.#fetching = true;
    if (number > 0 && !this.#move(number)) {
      const around = await this.#listMoves(run, Math.max(1, number - LISTED / 2));
      if (around && run === this.#listing.run) this.#list(around);
    }
    const state = await give(this.context.live, "ReplayMove", { room: this.context.room, run, number });
    this.#fetching = false;
    if (this.scope.closed || this.#number === null) return;
    if (!state) return this.#goLive();
    this.context.preview(state);
    const param = this.#move(number)?.param;
    this.context.highlight(param ? [param] : []);
    if (this.#number !== number || this.#listing.run !== run) this.#show(this.#number);
  }

  #goLive() {
    this.#pause();
    this.#number = null;
    this.context.highlight([]);
    this.context.preview(null);
    this.#draw();
    this.#play.focus();
  }

  async #continue() {
    const { live, room, run: seen } = this.context;
    if (!this.#listing || this.#number === null) return;
    await give(live, "ContinueFrom", { room, seen, run: this.#listing.run, number: this.#number });
    this.#goLive(); // also if it was refused: then the room has something else to show
  }

  #start() {
    const total = this.#listing?.total ?? 0;
    if (this.#number === null || this.#number >= total) this.#show(0);
    const advance = () => ((this.#number ?? total) < total ? this.#show((this.#number ?? 0) + 1) : this.#pause());
    this.#player = setInterval(advance, PLAY_MS);
    setText(this.#play, "Pause");
  }

  #pause() {
    clearInterval(this.#player);
    this.#player = undefined;
    setText(this.#play, "Play");
  }

  /** @param {number} number */
  #move(number) {
    const moves = this.#listing?.moves ?? [];
    return moves[number - moves[0]?.number];
  }

  #draw() {
    const [number, total] = [this.#number, this.#listing?.total ?? 0];
    this.#runs.hidden = (this.#listing?.runs.length ?? 0) < 2;
    this.#play.disabled = total === 0;
    this.#toLive.hidden = number === null;
    this.#resume.hidden = number === null || this.context.status?.role !== "host";
    const story = this.#storyOf(number, total);
    setText(this.#story, story);
    this.#timeline.point(number ?? total, story);
  }

  /** @param {number | null} number @param {number} total */
  #storyOf(number, total) {
    if (number === 0) return `The start. Loss ${formatLoss(this.#listing?.start_loss ?? 0)}.`;
    if (number !== null) return `Move ${number} of ${total}. ${tell(this.#move(number))}`;
    if (total === 0) return "No moves yet.";
    return `${counted(total, "move")} so far. Drag the slider to go back; ★ marks a breakthrough.`;
  }
}

/** A room's runs are numbered from 1. @param {RunEntry} entry @param {RunEntry[]} runs */
function runTitle({ run, title, at, parent, parent_move: move }, runs) {
  const number = (/** @type {number | null} */ id) => 1 + runs.findIndex((each) => each.run === id);
  const origin = move === null ? "" : `, from move ${move} of run ${number(parent)}`;
  return `Run ${number(run)}: ${title}${origin} (${formatDate(at)})`;
}

/** @param {MoveView | undefined} move */
function tell(move) {
  if (!move) return "";
  const { name, how, label, before, after, loss, breakthrough } = move;
  const values = before === null || after === null ? "" : ` from ${formatValue(before)} to ${formatValue(after)}`;
  const change = move.param ? ` ${label}${values}` : "";
  return `${name} ${DEEDS[how]}${change}. Loss ${formatLoss(loss)}.${breakthrough ? " ★ A breakthrough!" : ""}`;
}
