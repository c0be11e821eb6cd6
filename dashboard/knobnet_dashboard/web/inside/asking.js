/** What the panel looks at, and asking the service about it no faster than a hall's Wi-Fi can bear. */

/** @import {Field, RoomContext} from "../room/context.js" */
/** @import {Scope} from "../room/scope.js" */
/** @import {Subject} from "../types.js" */

const BYTES_PER_MS = 8; // there and back, for each of the panel's two questions

/** The picked case, a mistake, or a drawing or photo of one's own; and the pixels of it that are flipped. */
export class Looking {
  /** @type {Set<number>} */ flipped = new Set();
  /** Rises whenever the picture changes. */ number = 0;
  /** @type {unknown} */ #source;

  /** @param {RoomContext} context */
  constructor(context) {
    this.context = context;
  }

  /** Whether the person has gone on to another picture since this was last asked. */
  follow() {
    const { trial, mistake, caseIndex } = this.context;
    const source = trial?.inputs ?? mistake ?? caseIndex;
    if (source === this.#source) return false;
    this.#source = source;
    this.restore();
    return true;
  }

  /** @param {number} pixel */
  flip(pixel) {
    if (!this.flipped.delete(pixel)) this.flipped.add(pixel);
    this.number++;
  }

  restore() {
    this.flipped.clear();
    this.number++;
  }

  get photo() {
    return this.context.trial?.photo;
  }

  /** @returns {Subject} */
  get subject() {
    const { trial, mistake, caseIndex } = this.context;
    const inputs = trial && !trial.photo ? trial.inputs : null;
    return { case: mistake?.case ?? caseIndex, split: mistake?.split ?? "train", inputs, flipped: [...this.flipped] };
  }
}

/**
 * Ask at once when `key` changes. When only the weights do, a large answer is followed by a longer rest.
 * @param {Scope} scope
 * @param {Looking} looking
 * @param {() => string} key
 * @param {() => Promise<unknown>} ask gives the answer
 * @returns {() => void} looks at the key again
 */
export function keepAsking(scope, looking, key, ask) {
  const { context } = scope;
  let [version, restsUntil, timer] = [context.frame?.version, 0, 0];
  const again = scope.refresh(
    [],
    () => `${version} ${looking.number} ${key()}`,
    async () => {
      const began = performance.now();
      const bytes = JSON.stringify([await ask(), looking.subject]).length;
      restsUntil = context.status?.role === "host" ? 0 : began + bytes / BYTES_PER_MS;
    },
  );
  const followWeights = () => {
    clearTimeout(timer);
    if (performance.now() < restsUntil) timer = setTimeout(followWeights, restsUntil - performance.now());
    else if (!context.previewing) {
      version = context.frame?.version;
      again();
    }
  };
  scope.on(["frame"], followWeights);
  scope.add(() => clearTimeout(timer));
  return again;
}
