/** The room's training runs, for all that shows them. */

/** @import {Scope} from "../room/scope.js" */
/** @import {TrainingRun} from "../types.js" */

export class TrainingLog {
  /** @type {TrainingRun | null} It may be of an earlier network. */ newest = null;
  /** @type {TrainingRun[]} Oldest first. */ earlier = [];
  /** Whether the room can return to the newest run's best epoch. */ canReturn = false;
  /** @type {(() => void)[]} */ #listeners = [];

  /** @param {Scope} scope */
  constructor(scope) {
    scope.watch("epochs", ({ newest, can_return: canReturn }) => this.#update({ newest, canReturn }));
    scope.watch("earlier", ({ runs }) => this.#update({ earlier: runs }));
  }

  /** Oldest first. */
  get runs() {
    return this.newest ? [...this.earlier, this.newest] : [...this.earlier];
  }

  /** Call now, and after each change. @param {() => void} listener */
  on(listener) {
    this.#listeners.push(listener);
    listener();
  }

  /** @param {Partial<Pick<TrainingLog, "newest" | "earlier" | "canReturn">>} fields */
  #update(fields) {
    Object.assign(this, fields);
    for (const listener of this.#listeners) listener();
  }
}
