/** The card in which a room's network drives: it plays back what the service computed, and lights the network. */

import { div, el, loadStyle, setText } from "../dom.js";
import { formatNumber } from "../room/format.js";
import { freshCanvas } from "../room/plot.js";
import { shown } from "../room/scope.js";
import { Playback, prefersStill } from "./playback.js";
import { Samples } from "./series.js";
import { coloursOf } from "./sprites.js";

/** @import {Scope} from "../room/scope.js" */
/** @import {Episode} from "../types.js" */
/** @import {Drawing, Flock, Take} from "./drawing.js" */
/** @import {Colours} from "./sprites.js" */

/** @type {Record<Episode["scenery"]["kind"], () => Promise<{drawing(scenery: any): Drawing}>>} */
const DRAWINGS = {
  track: () => import("./track.js"),
  balance: () => import("./balance.js"),
  road: () => import("./road.js"),
};
const REST_SECONDS = 1.2;
const STEPS_BEFORE_CRASH = 7;
const LIGHT_MS = 45; // between two lightings of the network; numbers that change faster cannot be read

/** @param {Scope} scope @param {HTMLElement} card */
export function mount(scope, card) {
  scope.load(loadStyle(new URL("world.css", import.meta.url)), () => new WorldCard(scope, card));
}

class WorldCard {
  /** @type {Take | null} */ #take = null;
  /** @type {Take | null} The one before the last move. */ #ghost = null;
  /** @type {Flock} */ #flock = [];
  /** @type {Drawing | undefined} */ #drawing;
  /** @type {Colours | undefined} */ #colours;
  /** @type {(() => void) | undefined} */ #explain;
  #generation = 0;
  #closeUp = false;
  #stepping = false;
  /** A case has been picked, whose numbers the network shows instead. */ #yielded = false;
  #litAt = 0;
  #playback = new Playback(() => this.#show(), REST_SECONDS);
  #canvas = el("canvas", { role: "img", "aria-label": "The network drives.", "data-testid": "world" });
  #outcome = el("b", { "data-testid": "outcome" });
  #before = el("span", { class: "world-before" });
  #play = el("button", {
    class: "world-play",
    "aria-label": "Play the drive",
    "data-repeats": true,
    onclick: () => this.#toggle(),
  });
  #slider = el("input", { type: "range", "aria-label": "Moment", min: 0, oninput: () => this.#scrub() });
  #clock = el("span", { class: "world-clock" });
  #toCrash = el("button", { "data-repeats": true, onclick: () => this.#goBeforeCrash() }, "Before the crash");
  #step = el("button", { onclick: () => this.#setStepping(!this.#stepping) }, "Step through");
  #zoom = el("button", { class: "world-zoom", onclick: () => this.#toggleZoom() }, "Close up");
  #checkStepping;

  /** @param {Scope} scope @param {HTMLElement} card */
  constructor(scope, card) {
    const { context } = scope;
    this.scope = scope;
    const caption = div("world-caption", this.#outcome, this.#before);
    const controls = div("world-controls", this.#play, this.#slider, this.#clock, this.#toCrash, this.#step);
    scope.show(card, caption, div("world-view", this.#canvas, this.#zoom), controls);
    scope.add(() => {
      this.#playback.stop();
      context.set({ activity: null });
    });
    this.#checkStepping = scope.rebuild(
      [],
      () => this.#stepping,
      (inner) =>
        inner.load(import("./moment.js"), ({ mountMoment }) => {
          this.#explain = mountMoment(inner, card, () => this.#stepNow());
        }),
    );
    scope.on(["palette"], () => {
      this.#colours = coloursOf(card);
      this.#playback.refresh();
    });
    scope.observe(new ResizeObserver(() => this.#playback.refresh()), this.#canvas);
    let started = false;
    scope.on(["caseIndex", "trial"], () => started && this.#yield());
    started = true;
    scope.watch("episode", (episode) => this.#arrived(episode));
    if (shown(context).layout.display === "world") {
      scope.watch("population", ({ generation, drivers }) => {
        this.#generation = generation;
        this.#flock = drivers.map(({ path, seconds, crashed }) => ({ path: new Samples(path, seconds), crashed }));
        this.#fit();
      });
    }
  }

  /** @param {Episode} episode */
  #arrived(episode) {
    const [last, { seconds, scenery }] = [this.#take, episode];
    if (last && last.move !== episode.move) this.#ghost = last;
    this.#take = { ...episode, path: new Samples(episode.path, seconds), values: new Samples(episode.values, seconds) };
    this.#fit();
    if (last) return;
    this.scope.load(DRAWINGS[scenery.kind](), ({ drawing }) => {
      this.#drawing = drawing(scenery);
      if (!prefersStill()) this.#playback.play();
      this.#playback.refresh();
    });
  }

  #shownFlock() {
    return this.scope.context.previewing ? [] : this.#flock;
  }

  #fit() {
    const lengths = this.#shownFlock().map(({ path }) => path.seconds);
    this.#playback.resize(Math.max(this.#take?.seconds ?? 0, ...lengths));
  }

  #stepSeconds() {
    return this.#take ? this.#take.seconds / this.#take.steps : 1;
  }

  #stepNow() {
    return Math.round(this.#playback.time / this.#stepSeconds());
  }

  /** @param {number} step */
  #pauseAt(step) {
    this.#yielded = false;
    this.#playback.pause(Math.max(0, step) * this.#stepSeconds());
  }

  #toggle() {
    if (this.#playback.playing) return this.#pauseAt(this.#stepNow());
    this.#yielded = false;
    this.#setStepping(false);
    this.#playback.play();
  }

  #scrub() {
    this.#pauseAt(this.#slider.valueAsNumber);
  }

  /** Of several crashes, each press goes to the next. */
  #goBeforeCrash() {
    const steps = this.#take?.crashes.map((at) => Math.round(at / this.#stepSeconds()) - STEPS_BEFORE_CRASH) ?? [];
    this.#pauseAt(steps.find((step) => step > this.#stepNow()) ?? steps[0] ?? 0);
  }

  /** @param {boolean} stepping */
  #setStepping(stepping) {
    const { context } = this.scope;
    this.#stepping = stepping;
    if (stepping) this.#pauseAt(this.#stepNow());
    if (stepping && !context.previewing) context.openPanel(null);
    this.#checkStepping();
    this.#playback.refresh();
  }

  #toggleZoom() {
    this.#closeUp = !this.#closeUp;
    this.#playback.refresh();
  }

  #yield() {
    this.#yielded = true;
    this.#setStepping(false);
    this.#playback.pause();
  }

  #show() {
    const [take, colours, { time, playing }] = [this.#take, this.#colours, this.#playback];
    if (!take || !colours || !this.#drawing) return;
    const flock = this.#shownFlock();
    const ghost = flock.length > 0 ? null : this.#ghost;
    const canvas = { ...freshCanvas(this.#canvas, colours), colours };
    canvas.pen.save();
    this.#drawing(canvas, { take, ghost, flock, time, closeUp: this.#closeUp });
    canvas.pen.restore();
    if (playing && performance.now() - this.#litAt < LIGHT_MS) return;
    this.#litAt = performance.now();
    this.scope.context.set({ activity: this.#yielded ? null : activityOf(take, time) });
    const population = flock.length > 0 && `Generation ${this.#generation}: ${flock.length} drivers`;
    setText(this.#outcome, take.outcome);
    setText(this.#before, population || (ghost ? `Before: ${ghost.outcome}` : ""));
    this.#before.classList.toggle("is-ghost", ghost !== null);
    this.#canvas.ariaLabel = `The network drives. ${take.outcome}.`;
    this.#showControls(take);
    if (this.#stepping) this.#explain?.();
  }

  /** @param {Take} take */
  #showControls({ crashes, scenery }) {
    const { time, playing, seconds } = this.#playback;
    this.#play.ariaLabel = playing ? "Pause the drive" : "Play the drive";
    this.#play.classList.toggle("is-playing", playing);
    this.#slider.max = String(Math.round(seconds / this.#stepSeconds()));
    this.#slider.value = String(this.#stepNow());
    setText(this.#clock, `${formatNumber(time, scenery.kind === "balance" ? 2 : 1)} s`);
    this.#toCrash.disabled = crashes.length === 0;
    this.#step.ariaExpanded = String(this.#stepping);
    this.#zoom.ariaPressed = String(this.#closeUp);
    this.#zoom.hidden = scenery.kind !== "track";
  }
}

/** A neuron's strength is its value beside its largest in the episode. @param {Take} take @param {number} time */
function activityOf({ values, neurons }, time) {
  if (neurons.length === 0) return null;
  const columns = (/** @type {number[]} */ all) => {
    const rest = all.slice(-neurons.reduce((sum, count) => sum + count));
    return neurons.map((count) => rest.splice(0, count));
  };
  const now = values.held(time);
  return { values: columns(now), strengths: columns(now.map((value, at) => value / (values.scales[at] || 1))) };
}
