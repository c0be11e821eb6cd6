/** What this browser is looking at: a text, and what the model makes of it. Nobody else sees the text. */

import { chosenParam } from "../room/scope.js";

/** @import {Field} from "../room/context.js" */
/** @import {Scope} from "../room/scope.js" */
/** @import {Insight, Words} from "../types.js" */

export class Study {
  /** One of the puzzle's prompts, unless something is typed. */ prompt = 0;
  typed = "";
  /** @type {"attention" | "blocks" | null} What is asked for besides the next words. */ depth = null;
  /** The place of the token whose attention is shown; −1 is the last. */ looking = -1;
  /** The place of the token that heads light up for; −1 is none. */ sought = -1;
  /** @type {Words | null} */ words = null;
  /** @type {Insight | null} */ insight = null;
  /** Why the text was refused. */ refusal = "";

  /** @type {Set<() => void>} */ #listeners = new Set();

  /** @param {Scope} scope */
  constructor(scope) {
    const { context } = scope;
    this.context = context;
    scope.watch("words", (words) => this.set({ words }));
    scope.on(["frame", "status"], () => this.typed && !this.mayTalk && this.set({ typed: "" }));
    const weights = () => context.frame?.weights;
    const asked = () => JSON.stringify([this.#question(), this.#question() && weights(), this.words?.problem]);
    const onLcd = () => JSON.stringify([this.subject, context.canTune, this.words?.problem]);
    const show = async () => context.canTune && context.live.call("ShowText", this.subject);
    this.#listeners.add(scope.refresh(["frame", "selected"], asked, () => this.#ask()));
    this.#listeners.add(scope.refresh(["previewing"], onLcd, show));
  }

  /** Whether this browser may type a text, and have the model write on. The service checks that too. */
  get mayTalk() {
    const { status, frame, previewing } = this.context;
    if (!previewing) this.#permitted = Boolean(frame?.allowance?.permits.includes("talk"));
    return status?.role === "host" || this.#permitted;
  }
  #permitted = false;

  /** A token begins with its space, so one at the end would only mislead the model. */
  get text() {
    return this.typed.replace(/ +$/, "") || null;
  }

  get subject() {
    return { room: this.context.room, prompt: this.prompt, text: this.text };
  }

  /** @returns {[number, number] | null} the run and the move that a replay shows */
  get moment() {
    const { previewing, frame } = this.context;
    return previewing && frame ? [frame.run, frame.moves] : null;
  }

  get aim() {
    return (this.text === null && this.words?.aims[this.prompt]) || null;
  }

  get reading() {
    return this.refusal ? null : (this.aim?.reading ?? this.insight?.reading ?? null);
  }

  /** @param {Partial<Study>} fields */
  set(fields) {
    const before = JSON.stringify(this.subject);
    Object.assign(this, fields);
    if (JSON.stringify(this.subject) !== before) Object.assign(this, { looking: -1, sought: -1, refusal: "" });
    for (const listener of [...this.#listeners]) listener();
  }

  /** Paint now, and whenever this or one of the fields changes. @param {Scope} scope @param {Field[]} fields @param {() => void} paint */
  paint(scope, fields, paint) {
    const request = scope.paint(fields, paint);
    this.#listeners.add(request);
    scope.add(() => this.#listeners.delete(request));
  }

  /** The next words of the puzzle's own prompts come by their feed, and need no question. */
  #question() {
    const { depth, looking, sought, moment } = this;
    if (this.text === null && depth === null) return null;
    const attention = depth === "attention" ? { head: chosenParam(this.context), looking, sought } : {};
    return { ...this.subject, ...attention, blocks: depth === "blocks", moment };
  }

  async #ask() {
    const [question, subject] = [this.#question(), JSON.stringify(this.subject)];
    const outcome = await (question ? this.context.live.call("ReadText", question) : Promise.resolve(null)).then(
      (insight) => ({ insight, refusal: "" }),
      (/** @type {Error} */ { message }) => ({ insight: null, refusal: message }),
    );
    // While somebody types, the answer to a text of a moment ago is better than none.
    if (subject === JSON.stringify(this.subject) || (question?.text && this.text && !outcome.refusal))
      this.set(outcome);
  }
}
