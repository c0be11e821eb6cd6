/** Sends a page's changes of the network. Presses that come while one is under way go together as the next. */

import { el, loadStyle, setText } from "../dom.js";
import { button, row } from "../forms.js";
import { attempt } from "../notices.js";

/** @import {Refusal} from "../live.js" */
/** @import {RoomContext} from "../room/context.js" */
/** @import {Scope} from "../room/scope.js" */
/** @import {Commands} from "../types.js" */
/** @typedef {Omit<Commands["BuildNetwork"]["args"], "room" | "seen" | "drop">} Changes */

export const buildStyle = loadStyle(new URL("build.css", import.meta.url));

/** @type {WeakMap<RoomContext, BuildRequests>} */
const shared = new WeakMap();

/**
 * The diagram and the panel of one page share these.
 * @param {Scope} scope
 * @param {Element} near an element of the page, whose theme the question takes
 * @param {() => void} changed called when `wanted` has changed
 */
export function buildRequests(scope, near, changed) {
  const requests = shared.get(scope.context) ?? new BuildRequests(scope.context);
  shared.set(scope.context, requests);
  (near.closest(".room, .knobnet") ?? document.body).append(requests.question);
  requests.listeners.add(changed);
  scope.add(() => {
    requests.listeners.delete(changed);
    if (requests.listeners.size > 0) return;
    requests.cancel();
    requests.question.remove();
  });
  return requests;
}

class BuildRequests {
  /** @type {Changes} What was asked for, until the room shows it. */ wanted = {};
  /** @type {Set<() => void>} */ listeners = new Set();
  #text = el("p", { id: "build-question" });
  #agree = button("Go ahead", () => this.#goAhead?.(), { class: "primary" });
  question = el(
    "div",
    { class: "card build-question", popover: "manual", role: "alertdialog", "aria-labelledby": "build-question" },
    this.#text,
    row(
      el("small", { class: "muted wide" }, "It can be undone."),
      button("Cancel", () => this.cancel()),
      this.#agree,
    ),
  );
  /** @type {(() => void) | null} */ #goAhead = null;
  /** @type {Element | null} */ #focused = null;
  /** The run that the last change began, until the page shows it. */ #awaited = 0;
  #presses = 0;
  #busy = false;
  #context;

  /** @param {RoomContext} context */
  constructor(context) {
    this.#context = context;
    this.question.onkeydown = ({ key }) => key === "Escape" && this.cancel();
    context.on("layout", () => {
      const own = this.#awaited > 0;
      if (context.run < this.#awaited) return;
      this.#awaited = 0;
      if (!this.#busy && !(own && this.#goAhead)) this.cancel();
    });
  }

  /** @param {Changes} changes @returns {Promise<boolean>} false if they were refused, or wait for an answer */
  change(changes) {
    this.wanted = { ...this.wanted, ...changes };
    this.#presses += 1;
    this.#tell();
    return this.#build(false);
  }

  freshWeights() {
    return this.#give((args) => this.#context.live.call("FreshWeights", args));
  }

  /** @returns {Promise<boolean>} */
  undo(drop = false) {
    const send = (/** @type {{room: string, seen: number}} */ args) =>
      this.#context.live.call("UndoBuild", { ...args, drop });
    return this.#give(send, () => this.undo(true));
  }

  cancel() {
    this.wanted = {};
    this.#ask("", null);
    this.#tell();
  }

  /** Agreeing holds for what the question named, and not for a later press. @param {boolean} drop @returns {Promise<boolean>} */
  async #build(drop) {
    if (this.#busy) return false;
    const [presses, { live }] = [this.#presses, this.#context];
    const send = (/** @type {{room: string, seen: number}} */ args) =>
      live.call("BuildNetwork", { ...this.wanted, ...args, drop });
    const done = await this.#give(
      send,
      () => this.#build(true),
      () => presses === this.#presses,
    );
    return presses === this.#presses || !Object.keys(this.wanted).length ? done : this.#build(false);
  }

  /**
   * @param {(args: {room: string, seen: number}) => Promise<{run: number}>} send
   * @param {() => unknown} [agreed] sends it again
   * @param {() => boolean} isNewest whether nothing has been pressed since
   * @returns {Promise<boolean>}
   */
  async #give(send, agreed, isNewest = () => true) {
    if (this.#busy) return false;
    const context = this.#context;
    this.#busy = true;
    const done = await attempt(async () => {
      try {
        const { run } = await send({ room: context.room, seen: this.#awaited || context.run });
        this.#awaited = run === context.run ? 0 : run;
        this.#ask("", null);
        return true;
      } catch (refusal) {
        const { kind, message } = /** @type {Refusal} */ (refusal);
        if (kind === "stale") this.#awaited = 0;
        if (kind !== "unconfirmed" || !agreed) throw refusal;
        if (isNewest()) this.#ask(message, agreed);
        return false;
      }
    });
    this.#busy = false;
    if (done === null || (done && !this.#awaited && isNewest())) this.cancel();
    return done === true;
  }

  /** @param {string} text @param {(() => unknown) | null} goAhead null takes the question away */
  #ask(text, goAhead) {
    const [opens, hasFocus] = [goAhead && !this.#goAhead, this.question.contains(document.activeElement)];
    this.#goAhead = goAhead;
    setText(this.#text, text);
    if (this.question.isConnected) this.question.togglePopover(goAhead !== null);
    if (opens) {
      this.#focused = document.activeElement;
      this.#agree.focus({ preventScroll: true });
    } else if (!goAhead && hasFocus && this.#focused instanceof HTMLElement) this.#focused.focus();
  }

  #tell() {
    for (const listener of this.listeners) listener();
  }
}
