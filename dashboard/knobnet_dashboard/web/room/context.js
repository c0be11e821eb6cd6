/** What every part of the room page shares: the room's newest state, and what the person has picked. */

import { together } from "../dom.js";
import { Painter } from "./painter.js";

/** @import {Live} from "../live.js" */
/** @import {Frame, Lcd, Moment, PageStatus, Param, Permit, RoomLayout} from "../types.js" */
/** @import {Palette} from "./palette.js" */

/**
 * @typedef {"layout" | "frame" | "status" | "lcd" | "selected" | "caseIndex" | "highlighted" | "annotations"
 *   | "previewing" | "replayed" | "controls" | "sealed" | "panel" | "trial" | "palette" | "compact" | "browsing" | "mistake"
 *   | "activity" | "lessonRun"} Field
 * @typedef {{values: number[][], strengths: number[][]}} Activity By the diagram's columns; a strength is from −1 to 1.
 * @typedef {{inputs: number[], outputs: number[], photo?: Blob}} Trial Inputs of the person's own, and the network's
 *   answer. Of a large picture, `inputs` is only the thumbnail, and `photo` is what the network gets.
 * @typedef {"train" | "test"} OpenSplit
 * @typedef {{split: OpenSplit, cell: [number, number] | null, first: number}} Browsing Which mistakes are listed.
 */

export class RoomContext {
  /** @type {RoomLayout | null} */ layout = null;
  /** @type {Frame | null} Always of the same run as `layout`. */ frame = null;
  /** @type {PageStatus | null} */ status = null;
  /** @type {Lcd | null} This browser's board's; in a replay, that moment's. */ lcd = null;
  /** @type {Param | null} The cursor of this browser's board; without a board, what was last clicked. */ selected =
    null;
  /** An index into `layout.train`. */ caseIndex = 0;
  /** @type {Param[]} */ highlighted = [];
  /** @type {(number[] | null)[] | null} */ annotations = null;
  /** @type {Activity | null} The neurons at the moment that a world's picture shows. */ activity = null;
  /** Whether `layout`, `frame` and `lcd` are a replayed state. */ previewing = false;
  /** @type {Record<string, any> | null} The views of a replayed state, by the names of their feeds. */ replayed = null;
  /** @type {string[] | null} */ controls = null;
  /** Whether this browser may not see the room at present. */ sealed = false;
  /** @type {string | null} The id of the open panel. */ panel = null;
  /** @type {number | null} The run with which the room's lesson began. Building keeps it. */ lessonRun = null;
  /** @type {Trial | null} */ trial = null;
  /** @type {Browsing | null} */ browsing = null;
  /** @type {{split: OpenSplit, case: number, name: string} | null} It takes the picked case's place in the forward pass. */
  mistake = null;
  /** @type {Palette | null} */ palette = null;
  /** Whether the page is as narrow as a phone. */ compact = false;
  /** The live run that was last shown, also during a replay. A command that replaces it gives this as `seen`. */ run = 0;
  painter = new Painter();

  /** @type {Map<Field, Set<(value: any) => void>>} */ #listeners = new Map();
  /** @type {{layout: RoomLayout | null, frame: Frame | null}} */ #newest = { layout: null, frame: null };
  /** @type {Lcd | null} */ #liveLcd = null;
  #stop;

  /** @param {Live} live @param {string} room */
  constructor(live, room) {
    this.live = live;
    this.room = room;
    this.#stop = together(
      live.onStatus((status) => this.set({ status })),
      live.onLcd((lcd) => this.#lcdArrived(lcd)),
      live.watch(`rooms/${room}/layout`, (layout) => this.#viewArrived("layout", layout)),
      live.watch(`rooms/${room}/frame`, (frame) => this.#viewArrived("frame", frame)),
    );
  }

  /** Whether this browser has a board in this room. */
  get seated() {
    return Boolean(this.status?.board) && this.status?.room === this.room;
  }

  /** A run whose challenge was lost has no cases, and so nothing to score or explain. */
  get hasCases() {
    return Boolean(this.layout?.train.inputs.length);
  }

  /** Whether this browser's board can be used right now. */
  get canTune() {
    return this.seated && this.status?.link === "ready" && !this.previewing;
  }

  /** @param {Permit} permit Whether the room may do this, and this browser acts for it. */
  may(permit) {
    return (this.seated || this.status?.role === "host") && Boolean(this.frame?.allowance?.permits.includes(permit));
  }

  /**
   * Call back whenever a field changes, and at once unless it is null.
   * @template {Field} F
   * @param {F} name
   * @param {(value: RoomContext[F]) => void} callback
   * @returns {() => void} stops it
   */
  on(name, callback) {
    const listeners = this.#listeners.get(name) ?? new Set();
    this.#listeners.set(name, listeners.add(callback));
    if (this[name] !== null) callback(this[name]);
    return () => void listeners.delete(callback);
  }

  /** @param {Param} param Moves the board's cursor there, if there is a board. */
  select(param) {
    if (this.canTune) this.live.send("cursor", { param });
    else this.set({ selected: param });
  }

  /** @param {number} caseIndex */
  selectCase(caseIndex) {
    this.set({ caseIndex, trial: null });
  }

  /** @param {Param[]} params These light up in the network. */
  highlight(params) {
    this.set({ highlighted: params });
  }

  /** @param {(number[] | null)[] | null} annotations Numbers for the neurons: the inputs, then each tunable layer. */
  annotate(annotations) {
    this.set({ annotations });
  }

  /** @param {Moment | null} moment Shown in place of the present, with all its views. */
  preview(moment) {
    const lcd = moment?.lcd ?? this.#liveLcd;
    this.#show(moment ?? this.#newest, {
      previewing: moment !== null,
      replayed: moment,
      lcd,
      selected: this.seated && lcd ? lcd.param : this.selected,
    });
  }

  /**
   * @param {string[] | null} controls ids of panels, and of network, board, edit, outputs, picture, loss, members and
   *   predict; null shows everything
   */
  showOnly(controls) {
    if (String(controls) !== String(this.controls)) this.set({ controls });
  }

  /** @param {string | null} panel */
  openPanel(panel) {
    this.set({ panel });
  }

  /** @param {string} control */
  shows(control) {
    return this.controls === null || this.controls.includes(control);
  }

  close() {
    this.#stop();
    this.#listeners.clear();
  }

  /** @param {Lcd} lcd */
  #lcdArrived(lcd) {
    if (!this.seated) return;
    this.#liveLcd = lcd;
    if (this.previewing) return;
    const moved = JSON.stringify(lcd.param) !== JSON.stringify(this.selected);
    this.set(moved ? { lcd, selected: lcd.param } : { lcd });
  }

  /** @param {"layout" | "frame"} name @param {any} view */
  #viewArrived(name, view) {
    this.#newest[name] = view;
    this.set({ sealed: view === null });
    if (!this.previewing) this.#show(this.#newest);
  }

  /**
   * @param {{layout: RoomLayout | null, frame: Frame | null}} state
   * @param {Partial<Pick<RoomContext, Field>>} [also] fields that change with it
   */
  #show({ layout, frame }, also = {}) {
    if (!layout || !frame || layout.run !== frame.run) return this.set(also);
    const { previewing = this.previewing, lcd = this.lcd } = also;
    if (!previewing) this.run = layout.run;
    if (previewing && layout.run === this.layout?.run) layout = this.layout;
    const fresh = this.layout !== null && layout.run !== this.layout.run;
    if (fresh) {
      const selected = this.seated ? (lcd?.param ?? null) : null;
      const unpicked = { caseIndex: 0, highlighted: [], annotations: null, trial: null, browsing: null, mistake: null };
      this.set({ ...also, layout, frame, selected, ...unpicked });
    } else this.set({ ...also, layout, frame });
  }

  /**
   * All fields change before anyone is told, so that a listener never sees half of a change.
   * @param {Partial<Pick<RoomContext, Field>>} fields
   */
  set(fields) {
    const changed = /** @type {Field[]} */ (Object.keys(fields)).filter((name) => fields[name] !== this[name]);
    Object.assign(this, fields);
    for (const name of changed) for (const listener of [...(this.#listeners.get(name) ?? [])]) listener(this[name]);
  }
}
