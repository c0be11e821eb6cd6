/** The lifetime of one part of the page: whatever the part listens to stops when its scope closes. */

import { paramAt, positionOf } from "./params.js";

/** @import {RoomFeeds} from "../types.js" */
/** @import {Field, RoomContext} from "./context.js" */
/** @typedef {Exclude<keyof RoomFeeds, "snapshots" | "coach" | "curve" | "lesson">} RunFeed One whose views name their run. */

const REFRESH_PAUSE_MS = 150;
const SEEN_SHARE = 0.3;

export class Scope {
  closed = false;
  /** @type {(() => void)[]} */ #stops = [];

  /** @param {RoomContext} context */
  constructor(context) {
    this.context = context;
  }

  /** @param {() => void} stop */
  add(stop) {
    if (this.closed) stop();
    else this.#stops.push(stop);
  }

  close() {
    this.closed = true;
    for (const stop of this.#stops.splice(0)) stop();
  }

  /**
   * Call now, and whenever one of the fields changes.
   * @param {Field[]} fields
   * @param {() => void} callback
   */
  on(fields, callback) {
    let listening = false;
    for (const field of fields) this.add(this.context.on(field, () => listening && !this.closed && callback()));
    listening = true;
    callback();
  }

  /**
   * Follow one of the room's feeds, leaving out other runs than the one shown. A replay's own view comes first.
   * @template {RunFeed} F
   * @param {F} feed
   * @param {(view: RoomFeeds[F]) => void} callback
   */
  watch(feed, callback) {
    const { context } = this;
    /** @type {any} */ let newest;
    /** @type {any} */ let told;
    const tell = () => {
      const view = context.replayed?.[feed] ?? newest;
      if (view === told || !view || view.run !== context.layout?.run) return;
      told = view;
      callback(view);
    };
    const arrived = (/** @type {unknown} */ view) => {
      newest = view;
      tell();
    };
    const name = `rooms/${context.room}/${feed}${feed === "pictures" ? picturesFor(context) : ""}`;
    this.add(context.live.watch(/** @type {"rooms/main/frame"} */ (name), arrived));
    this.on(["replayed", "layout"], tell);
  }

  /**
   * Paint a feed's newest view, and again whenever one of the fields changes.
   * @template {RunFeed} F
   * @param {F} feed
   * @param {Field[]} fields
   * @param {(view: RoomFeeds[F]) => void} paint
   * @param {Element} [sized]
   */
  paintFeed(feed, fields, paint, sized) {
    /** @type {RoomFeeds[F] | undefined} */ let newest;
    const repaint = this.paint(fields, () => newest && paint(newest), sized);
    this.watch(feed, (view) => {
      newest = view;
      repaint();
    });
  }

  /** @template M @param {Promise<M>} module @param {(module: M) => void} use not called if the scope has closed */
  load(module, use) {
    module.then((loaded) => this.closed || use(loaded));
  }

  /** Show a hidden element for as long as the scope lasts. @param {HTMLElement} element */
  reveal(element) {
    element.hidden = false;
    this.add(() => (element.hidden = true));
  }

  /**
   * Paint at most once per screen refresh, however fast the fields change.
   * @param {Field[]} fields
   * @param {() => void} paint
   * @param {Element} [sized] also paint when this changes size
   * @returns {() => void} asks for another painting
   */
  paint(fields, paint, sized) {
    const paintIfOpen = () => this.closed || paint();
    const request = () => this.context.painter.request(paintIfOpen);
    this.on(fields, request);
    if (sized) this.observe(new ResizeObserver(request), sized);
    return request;
  }

  /**
   * Ask the service again whenever `key` changes: one question at a time, and only a few a second.
   * @param {Field[]} fields
   * @param {() => string} key
   * @param {() => Promise<unknown>} ask
   * @returns {() => void} looks at the key again
   */
  refresh(fields, key, ask) {
    let asked = "";
    let busy = false;
    const next = async () => {
      if (busy || this.closed || this.context.status?.link !== "ready" || key() === asked) return;
      [busy, asked] = [true, key()];
      await ask().catch(() => {}); // Nobody pressed anything, so the last answer stays until the next change.
      setTimeout(() => {
        busy = false;
        next();
      }, REFRESH_PAUSE_MS);
    };
    this.on([...fields, "status"], next);
    return next;
  }

  /**
   * Build a part in a scope of its own, and afresh whenever `key` changes. While the key is false, there is no part.
   * @param {Field[]} fields
   * @param {() => unknown} key
   * @param {(scope: Scope) => unknown} build
   * @returns {() => void} looks at the key again
   */
  rebuild(fields, key, build) {
    /** @type {unknown} */ let built = false;
    /** @type {Scope | undefined} */ let part;
    const check = () => {
      if (key() === built || this.closed) return;
      built = key();
      part?.close();
      if (!built) return;
      part = new Scope(this.context);
      build(part);
    };
    this.add(() => part?.close());
    this.on(fields, check);
    return check;
  }

  /**
   * Keep a part only while its element is on the screen, so that code and feeds are fetched only for what is seen.
   * @param {Element} element
   * @param {(scope: Scope) => unknown} build
   */
  whileSeen(element, build) {
    let seen = false;
    const check = this.rebuild([], () => seen, build);
    const noticed = (/** @type {IntersectionObserverEntry[]} */ entries) => {
      const { isIntersecting, intersectionRatio } = entries[entries.length - 1];
      seen = isIntersecting && (seen || intersectionRatio >= SEEN_SHARE);
      check();
    };
    this.observe(new IntersectionObserver(noticed, { threshold: [0, SEEN_SHARE] }), element);
  }

  /**
   * Put nodes into an element for as long as the scope lasts.
   * @param {Element} parent
   * @param {...(Element | false | null)} nodes
   */
  show(parent, ...nodes) {
    for (const node of nodes) {
      if (!node) continue;
      parent.append(node);
      this.add(() => node.remove());
    }
  }

  /** @param {ResizeObserver | IntersectionObserver} observer @param {Element} element */
  observe(observer, element) {
    observer.observe(element);
    this.add(() => observer.disconnect());
  }
}

/** @param {RoomContext} context A phone shows no pictures in its neurons, and a guest's page spares the Wi-Fi. */
function picturesFor({ compact, status }) {
  if (compact) return "/output";
  return status?.role === "host" || ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname) ? "" : "/all";
}

/**
 * The state of a room that has arrived. Parts are only built once it has.
 * @param {RoomContext} context
 */
export function shown({ layout, frame, palette }) {
  if (!layout || !frame || !palette) throw new Error("The room has not arrived yet.");
  return { layout, frame, palette };
}

/** @param {RoomContext} context The selected parameter; until one is picked, the first. */
export function chosenParam(context) {
  const { layout } = shown(context);
  return paramAt(layout, Math.max(0, positionOf(layout, context.selected)));
}
