/** The panel that shows what every layer makes of one picture. A large network is shown a layer at a time. */

import { div, el, fill, loadStyle, setText } from "../dom.js";
import { give } from "../notices.js";
import { askAbout } from "../room/predict/photo.js";
import { shown } from "../room/scope.js";
import { casePicker } from "../teaching/case-picker.js";
import { keepAsking, Looking } from "./asking.js";
import { closeUp } from "./close-up.js";
import { layerRow } from "./layers.js";
import { overview } from "./overview.js";

/** @import {Scope} from "../room/scope.js" */
/** @import {Inside, InsideLayer, PixelSum} from "../types.js" */

const style = loadStyle(new URL("inside.css", import.meta.url));

/** @param {Scope} scope @param {HTMLElement} element */
export async function mount(scope, element) {
  await style;
  const run = () => scope.context.layout?.run;
  scope.rebuild(["layout"], run, (inner) => new Panel(inner, element));
}

class Panel {
  /** @type {InsideLayer[]} All of them, with or without their maps. */ #layers = [];
  /** @type {Inside | null} */ #newest = null;
  /** @type {Map<number, ReturnType<typeof layerRow>>} By the layer's number. */ #rows = new Map();
  /** @type {ReturnType<typeof closeUp> | null} */ #closeUp = null;
  /** What is asked for, and what the newest answer was asked for. */
  #wish = { layer: 0, first: 0, opened: 0 };
  #answered = this.#wish;
  #pictured = -1;
  #body = div("inside-layers");
  #range = el("span", { class: "muted" });
  #layerPicker = el("select", { "aria-label": "Layer", onchange: () => this.#open(this.#layerPicker.selectedIndex) });
  #pager = div("teach-bar", this.#layerPicker, this.#range, div("teach-buttons", this.#turn(-1), this.#turn(1)));

  /** @param {Scope} scope @param {HTMLElement} element */
  constructor(scope, element) {
    const { context } = scope;
    this.scope = scope;
    this.looking = new Looking(context);
    this.overview = overview(scope, this.looking, () => this.#lookAgain());
    this.#pager.hidden = true;
    const [picker, own] = [casePicker(scope), el("b")];
    const back = el("button", { onclick: () => context.set({ trial: null, mistake: null }) }, "Back to the cases");
    const bar = div("teach-bar", picker, own, back);
    scope.show(element, div("inside live-only", bar, this.overview.element, this.#pager, this.#body));

    this.looking.follow();
    const key = () => JSON.stringify(this.#wish);
    this.ask = keepAsking(scope, this.looking, key, () => this.#look());
    let picked = context.caseIndex;
    scope.on(["trial", "mistake", "caseIndex"], () => {
      const isAnother = picked !== context.caseIndex;
      picked = context.caseIndex;
      if (isAnother) context.set({ mistake: null });
      const name = context.trial ? `Your own ${shown(context).layout.image_shape ? "picture" : "inputs"}` : null;
      setText(own, name ?? context.mistake?.name ?? "");
      picker.hidden = Boolean(own.textContent);
      own.hidden = back.hidden = !picker.hidden;
      if (this.looking.follow()) this.#lookAgain();
    });
    scope.on(["selected"], () => this.#followCursor());
    const rowsKey = () => this.#newest && (this.#newest.whole || `${this.#answered.layer} ${this.#answered.first}`);
    this.rebuildRows = scope.rebuild([], rowsKey, () => this.#buildRows());
    const closeUpKey = () => this.#newest?.opened && JSON.stringify(this.#answered);
    this.rebuildCloseUp = scope.rebuild([], closeUpKey, (inner) => this.#buildCloseUp(inner));
    this.repaint = scope.paint(["frame", "palette"], () => this.#paint());
  }

  #lookAgain() {
    this.ask();
    this.#closeUp?.again();
  }

  async #look() {
    const { live, room, layout, seated, status } = this.scope.context;
    const [wish, { subject, photo, number }] = [this.#wish, this.looking];
    const known = { has_picture: this.#pictured === number, has_layers: this.#layers.length > 0 };
    const inside = await askAbout(live, "LookInside", { room, subject, ...wish, ...known }, photo);
    if (this.scope.closed || inside.run !== layout?.run) return;
    if (inside.fooled && !known.has_picture && (seated || status?.role === "host"))
      give(live, "ShowFooled", { room, subject });
    [this.#newest, this.#answered, this.#pictured] = [inside, wish, number];
    if (!known.has_layers) {
      this.#layers = inside.layers;
      fill(this.#layerPicker, ...inside.layers.map(({ title }) => el("option", null, title)));
      this.#followCursor();
    }
    this.overview.show(inside);
    this.rebuildRows();
    this.rebuildCloseUp();
    this.repaint();
    return inside;
  }

  /** The filter that is being turned is the one to watch. */
  #followCursor() {
    const { selected } = this.scope.context;
    const layer = this.#layers.find(({ layer }) => layer === selected?.layer);
    if (layer && selected && !(layer.sort === "neurons" && this.#newest?.whole))
      this.#open(layer.number, selected.index[0]);
  }

  /** @param {number} layer @param {number} unit */
  #open(layer, unit = 0) {
    const { page, sort } = this.#layers[layer];
    const first = this.#newest?.whole ? 0 : unit - (unit % page);
    this.#wish = { layer, first, opened: sort === "neurons" ? 0 : unit };
    this.ask();
  }

  /** @param {number} pages */
  #turn(pages) {
    const onclick = () => {
      const { layer, first } = this.#wish;
      const { page, units } = this.#layers[layer];
      const count = Math.ceil(units / page);
      this.#open(layer, ((first / page + pages + count) % count) * page);
    };
    return el("button", { "data-repeats": true, onclick }, pages < 0 ? "Back" : "More");
  }

  #filledLayers() {
    return this.#newest?.layers.filter(({ maps, values }) => maps.length + values.length > 0) ?? [];
  }

  #buildRows() {
    const { context } = this.scope;
    const layers = this.#filledLayers();
    const row = (/** @type {InsideLayer} */ layer) =>
      layerRow(context, layer, (unit) => this.#open(layer.number, unit));
    this.#rows = new Map(layers.map((layer) => [layer.number, row(layer)]));
    fill(this.#body, ...[...this.#rows.values()].map(({ element }) => element));
    this.#pager.hidden = Boolean(this.#newest?.whole);
    const { number, first, page, units } = layers[0];
    this.#layerPicker.selectedIndex = number;
    this.#pager.classList.toggle("is-one-page", units <= page);
    setText(this.#range, `${first + 1} to ${Math.min(first + page, units)} of ${units}`);
  }

  /** @param {Scope} scope */
  #buildCloseUp(scope) {
    const { layer, opened } = this.#answered;
    const part = closeUp(scope, this.looking, this.#layers[layer], opened, (sum) => this.#framePatch(sum));
    scope.show(this.#rows.get(layer)?.element ?? this.#body, part.element);
    this.#closeUp = part;
    scope.add(() => {
      this.#closeUp = null;
      this.#framePatch(null);
    });
  }

  /** Shows where the patch lies, in the picture or in the map that it was taken from. @param {PixelSum | null} sum */
  #framePatch(sum) {
    const { layer } = this.#answered;
    for (const sheet of [this.overview.picture, ...[...this.#rows.values()].flatMap((row) => row.sheets)])
      sheet.frame(null);
    if (!sum?.patch.length || this.#layers[layer].sort === "skip") return;
    const sheet = layer === 0 ? this.overview.picture : this.#rows.get(layer - 1)?.sheets[sum.source];
    const before = this.#layers[layer - 1];
    if (before && (before.height !== sum.height || before.width !== sum.width)) return;
    sheet?.frame({ row: sum.top, column: sum.left }, { height: sum.patch.length, width: sum.patch[0].length }, sum);
  }

  #paint() {
    if (!this.#newest) return;
    const { layer, opened } = this.#answered;
    for (const each of this.#filledLayers())
      this.#rows.get(each.number)?.show(each, each.number === layer ? opened : null);
    this.#closeUp?.show(this.#newest);
    this.overview.show(this.#newest);
  }
}
