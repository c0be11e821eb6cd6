/** The page's line to the dashboard: feeds and the on-screen board over a WebSocket, commands over POST. */

import { patched } from "./patches.js";

/** @import {Commands, ErrorKind, Feeds, Lcd, PageStatus} from "./types.js" */
/** @typedef {Error & {kind?: ErrorKind}} Refusal Code decides by its `kind`; the message is for people. */

const RETRY_MS = [200, 1000];
const QUIET_MS = 1000; // after this much silence the link is pinged
const PATIENCE = [3, 24]; // silences until it is given up: at first, and at most
const ASK_MS = 10000;
const RESEND_MS = [500, 1500]; // the waits before a command that got no answer is sent again
/** @type {PageStatus} */
const NO_STATUS = {
  link: "connecting",
  role: null,
  board: null,
  name: null,
  room: null,
  contest: null,
  phase: null,
  problem: null,
  student: null,
};
const LOST = "The dashboard is not reachable.";
const UNSURE = "No answer came, so this may or may not have been done. Trying again is safe.";
const UNSURE_MS = 120000; // for this long, the same command is taken for another try
const UNANSWERED = { ok: false, error: LOST, kind: "unreachable" };

/**
 * A value whose listeners hear the present one at once, and then each new one.
 * @template T
 */
export class Latest {
  /** @type {Set<(value: T) => void>} */ listeners = new Set();
  /** @type {T | undefined} */ value;

  /** @param {T} value */
  set(value) {
    this.value = value;
    for (const listener of [...this.listeners]) if (this.listeners.has(listener)) listener(value);
  }

  /** @param {(value: T) => void} callback @returns {() => boolean} */
  listen(callback) {
    const listener = (/** @type {T} */ value) => {
      try {
        callback(value);
      } catch (error) {
        reportError(error); // and the other listeners still hear it
      }
    };
    this.listeners.add(listener);
    if (this.value !== undefined) listener(this.value);
    return () => this.listeners.delete(listener);
  }
}

export class Live {
  #door;
  #address;
  /** @type {WebSocket | null} */ #socket = null;
  /** @type {Map<string, Latest<any>>} */ #feeds = new Map();
  /** @type {Map<string, (reply: object) => void>} */ #asked = new Map();
  /** @type {{command: string, id: string, until: number} | null} The last one, if it got no answer. */ #unsure = null;
  /** @type {Latest<PageStatus>} */ #status = new Latest();
  /** @type {Latest<Lcd>} */ #lcd = new Latest();
  #retry = RETRY_MS[0];
  #reopening = 0;
  #pulse;
  #quiet = 0;
  #patience = PATIENCE[0];
  #answered = false; // whether this socket has answered a ping

  /**
   * @param {string | URL} url the address that gives this page its role, such as ".../v/<token>"
   * @param {{watching?: boolean}} options `watching` leaves the on-screen board out
   */
  constructor(url, { watching = false } = {}) {
    this.#status.set(NO_STATUS);
    this.#door = new URL(url, location.href).href;
    this.#address = `${this.#door.replace(/^http/, "ws")}/live${watching ? "?watching" : ""}`;
    this.#pulse = setInterval(() => this.#checkPulse(), QUIET_MS);
    this.#open();
  }

  /**
   * @template {keyof Feeds} F
   * @param {F} feed
   * @param {(view: Feeds[F] | null) => void} callback null: not allowed, for now
   * @returns {() => void}
   */
  watch(feed, callback) {
    if (!this.#feeds.has(feed)) this.#write({ watch: feed });
    const latest = this.#feeds.get(feed) ?? new Latest();
    this.#feeds.set(feed, latest);
    const stop = latest.listen(callback);
    return () => {
      if (!stop() || latest.listeners.size) return;
      this.#feeds.delete(feed);
      this.#write({ unwatch: feed });
    };
  }

  /** The last view of a feed that is being watched. @template {keyof Feeds} F @param {F} feed @returns {Feeds[F] | null} */
  newest(feed) {
    return this.#feeds.get(feed)?.value ?? null;
  }

  /** @param {(status: PageStatus) => void} callback @returns {() => void} */
  onStatus(callback) {
    return this.#status.listen(callback);
  }

  /** @param {(lcd: Lcd) => void} callback @returns {() => void} */
  onLcd(callback) {
    return this.#lcd.listen(callback);
  }

  /** Dropped while the link is down. @param {"knob" | "button" | "cursor"} leaf @param {object} payload */
  send(leaf, payload) {
    this.#write({ send: leaf, payload });
  }

  /** @param {"tune" | "predict"} leaf @param {object} payload @returns {Promise<any>} the reply, `ok` or not */
  ask(leaf, payload) {
    const id = newId();
    return new Promise((resolve) => {
      const finish = (/** @type {object} */ reply) => {
        clearTimeout(timer);
        this.#asked.delete(id);
        resolve(reply);
      };
      const timer = setTimeout(() => finish({ ...UNANSWERED, error: "No answer came." }), ASK_MS);
      this.#asked.set(id, finish);
      if (!this.#write({ send: leaf, payload: { ...payload, id } })) finish(UNANSWERED);
    });
  }

  /**
   * Fails with a Refusal.
   * @template {keyof Commands} Op
   * @param {Op} op
   * @param {Commands[Op]["args"]} args
   * @param {Blob} [file]
   * @returns {Promise<Commands[Op]["result"]>}
   */
  async call(op, args, file = undefined) {
    return (await this.#post(op, args, file)).result ?? {};
  }

  /** The file that a command answers with. @template {keyof Commands} Op @param {Op} op @param {Commands[Op]["args"]} args */
  async file(op, args) {
    return (await this.#post(op, args)).file;
  }

  /**
   * Save the file that a command answers with.
   * @template {keyof Commands} Op
   * @param {Op} op
   * @param {Commands[Op]["args"]} args
   * @param {string} filename
   */
  async download(op, args, filename) {
    const href = URL.createObjectURL(await this.file(op, args));
    Object.assign(document.createElement("a"), { href, download: filename }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  }

  close() {
    clearInterval(this.#pulse);
    this.#drop();
  }

  /** The service applies an id once, so sending it again is safe. @param {string} op @param {object} args */
  async #post(op, args, file = new Blob()) {
    const [command, last] = [JSON.stringify([op, args]), this.#unsure];
    const again = last?.command === command && file.size === 0 && performance.now() < last.until;
    const id = again ? last.id : newId();
    const body = new Blob([JSON.stringify({ id, op, args }), "\n", file]);
    let unsure = again;
    for (const wait of [...RESEND_MS, 0]) {
      try {
        const answer = await this.#postOnce(body);
        if (again) this.#unsure = null;
        return answer;
      } catch (error) {
        const { kind = "unanswered" } = /** @type {Refusal} */ (error); // a broken transfer has none
        unsure ||= kind === "unanswered";
        if ((kind !== "unreachable" && kind !== "unanswered") || (!wait && !unsure)) throw error;
      }
      await new Promise((waited) => setTimeout(waited, wait));
    }
    this.#unsure = { command, id, until: performance.now() + UNSURE_MS };
    throw refusal(UNSURE, "unanswered");
  }

  /** @param {Blob} body */
  async #postOnce(body) {
    const response = await fetch(`${this.#door}/call`, { method: "POST", body }).catch(() => null);
    if (response?.headers.get("content-type") !== "application/octet-stream") {
      throw response?.status === 413 ? refusal("The file is too large.", "invalid") : refusal(LOST, "unanswered");
    }
    const bytes = new Uint8Array(await response.arrayBuffer());
    const end = bytes.indexOf(10);
    const { result, error, kind } = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
    if (!response.ok) throw refusal(error, kind);
    return { result, file: new Blob([bytes.subarray(end + 1)]) };
  }

  #open() {
    const socket = new WebSocket(this.#address);
    this.#socket = socket;
    this.#answered = false;
    this.#quiet = 0;
    socket.onopen = () => {
      for (const feed of this.#feeds.keys()) this.#write({ watch: feed });
    };
    socket.onmessage = ({ data }) => {
      for (const line of data.split("\n")) this.#read(JSON.parse(line));
    };
    socket.onclose = () => this.#reopen();
  }

  /** @param {any} message */
  #read(message) {
    this.#quiet = 0;
    const latest = this.#feeds.get(message.feed);
    if (message.patch)
      latest?.value && latest.set(patched(latest.value, message.patch)); // else it was watched anew
    else if (message.feed) latest?.set(message.view);
    else if (message.lcd) this.#lcd.set(message.lcd);
    else if (message.reply) this.#asked.get(message.reply.id)?.(message.reply);
    else if (message.pong) [this.#answered, this.#patience] = [true, PATIENCE[0]];
    else if (message.status) {
      this.#retry = RETRY_MS[0];
      if (message.status.link === "revoked") {
        this.close();
        for (const latest of this.#feeds.values()) latest.set(null);
      }
      this.#status.set({ ...this.#status.value, ...message.status });
    }
  }

  /** @param {object} message */
  #write(message) {
    const open = this.#socket?.readyState === WebSocket.OPEN;
    if (open) this.#socket?.send(JSON.stringify(message));
    return open;
  }

  /**
   * A phone that slept, or left the Wi-Fi, keeps a socket that looks open and never speaks again. But a new socket that
   * falls silent may be fetching a large view over a slow link, so the next one is given longer.
   */
  #checkPulse() {
    this.#quiet += 1;
    if (this.#socket && this.#quiet > this.#patience) {
      const fetching = this.#socket.readyState === WebSocket.OPEN && !this.#answered;
      if (fetching) this.#patience = Math.min(2 * this.#patience, PATIENCE[1]);
      this.#reopen();
    } else if (this.#quiet > 1 || !this.#answered) this.#write({ ping: true });
  }

  #reopen() {
    this.#drop();
    this.#reopening = setTimeout(() => this.#open(), this.#retry * (0.5 + Math.random() / 2));
    this.#retry = Math.min(2 * this.#retry, RETRY_MS[1]);
    if (this.#status.value?.link !== "lost") this.#status.set({ ...NO_STATUS, ...this.#status.value, link: "lost" });
  }

  #drop() {
    clearTimeout(this.#reopening);
    if (this.#socket) Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.#socket = null;
    for (const finish of this.#asked.values()) finish(UNANSWERED);
  }
}

function newId() {
  return crypto.getRandomValues(new Uint32Array(3)).join("-");
}

/** @param {string} message @param {ErrorKind} kind @returns {Refusal} */
function refusal(message, kind) {
  return Object.assign(new Error(message), { kind });
}
