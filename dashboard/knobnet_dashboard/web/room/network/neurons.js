/** The diagram's neurons: their names, their owners, and in each a picture or a number. */

import { div, el, setText } from "../../dom.js";
import { formatNumber } from "../format.js";
import { memberColour } from "../palette.js";
import { sourceNames } from "../params.js";
import { hasPictures } from "../pictures/choice.js";
import { shown } from "../scope.js";

/** @import {Scope} from "../scope.js" */
/** @import {Point} from "./geometry.js" */

const ENLARGED_EM = 13;
const NUMBER_EM = 1.7; // the smallest neuron that a number fits in

export class Neurons {
  /** @param {Scope} scope @param {number[]} counts in each column @param {HTMLElement} stage */
  constructor(scope, counts, stage) {
    const { context } = scope;
    const { layout } = shown(context);
    const last = counts.length - 1;
    this.compact = context.compact;
    this.nameShare = layout.columns ? 0.32 : layout.display === "world" ? 0.22 : 0.17; // of the width, at most
    // A phone has no room for "island = Dream", and the word is what tells the inputs apart.
    const short = this.compact ? layout.columns?.flatMap(({ name, words }) => (words.length ? words : [name])) : null;

    this.columns = counts.map((count, column) =>
      Array.from({ length: count }, (_, unit) => {
        const name = (column === 0 ? sourceNames(layout) : column === last ? layout.output_names : [])[unit];
        const [face, number] = [div("net-face"), el("b")];
        const text = (column === 0 && name === layout.input_names[unit] && short?.[unit]) || name;
        const label =
          name && el("span", { class: column === 0 ? "net-name is-input" : "net-name is-output", title: name }, text);
        const box = el("div", { class: "net-neuron", "data-neuron": `${column}.${unit + 1}` }, face, number, label);
        return { face, number, box };
      }),
    );
    const activations = layout.tensors.filter(({ kind }) => kind === "weight").map(({ activation }) => activation);
    const scaled = layout.architecture.layers[0].kind === "scale";
    this.headings = counts.map((_, column) =>
      div(
        "net-heading",
        column === 0 ? "Inputs" : `Layer ${column}`,
        el("small", null, column === 0 ? scaled && "scaled" : activations[column - 1]),
      ),
    );
    const boxes = this.columns.flat().map(({ box }) => box);
    this.element = div("net-neurons", this.compact ? [] : this.headings, boxes);

    /** @type {(number[] | null)[] | null} */ this.activity = null;
    const repaint = scope.paint(["annotations", "activity", "palette", "previewing"], () => this.#write(scope));
    scope.paint(["frame"], () => this.#markOwners(scope));
    if (!this.compact) this.#enliven(scope, repaint);
    const enlarge = (/** @type {KeyboardEvent} */ { key }) => {
      const { selected } = context;
      const neuron = key === "Enter" && selected ? this.columns[selected.layer + 1]?.[selected.index[0]] : undefined;
      for (const box of boxes) box.classList.toggle("is-enlarged", box === neuron?.box && !box.matches(".is-enlarged"));
    };
    stage.addEventListener("keydown", enlarge);
    scope.add(() => stage.removeEventListener("keydown", enlarge));
  }

  /** @param {number} em @param {number} width The room that names and headings need around the neurons. */
  margins(em, width) {
    const [left, right] = ["input", "output"].map((side) => {
      const widths = [...this.element.querySelectorAll(`.is-${side}`)].map((name) => name.scrollWidth);
      return Math.min(width * this.nameShare, Math.max(0.8 * em, ...widths) + 0.7 * em);
    });
    this.element.style.cssText = `--left: ${left}px; --right: ${right}px`;
    return { left, right, top: (this.compact ? 0.6 : 2.6) * em };
  }

  /** @param {Point[][]} points @param {number} side @param {{width: number, height: number, em: number}} space */
  position(points, side, { width, height, em }) {
    this.element.style.setProperty("--side", `${side}px`);
    this.element.style.setProperty("--zoom", String(Math.max(1.5, (ENLARGED_EM * em) / side)));
    this.element.classList.toggle("is-tiny", side < NUMBER_EM * em);
    points.forEach((column, at) => {
      this.headings[at].style.left = `${column[0].x}px`;
      column.forEach(({ x, y }, unit) => {
        // Growing away from the nearest edge keeps an enlarged picture inside the card.
        this.columns[at][unit].box.style.cssText =
          `left: ${x}px; top: ${y}px; --origin: ${(100 * x) / width}% ${(100 * y) / height}%`;
      });
    });
  }

  /** Pictures where the inputs span a line or a plane; elsewhere, the picked case's numbers. @param {Scope} scope @param {() => void} repaint */
  #enliven(scope, repaint) {
    if (!scope.context.hasCases) return;
    if (hasPictures(shown(scope.context).layout)) {
      const faces = this.columns.map((column) => column.map(({ face }) => face));
      const code = import("../pictures/neuron-pictures.js");
      return scope.load(code, ({ mountNeuronPictures }) => mountNeuronPictures(scope, this.element, faces));
    }
    scope.load(import("../trace.js"), ({ followTrace, neuronValues }) =>
      followTrace(scope, (trace) => {
        this.activity = neuronValues(trace);
        repaint();
      }),
    );
  }

  /** @param {Scope} scope */
  #write({ context }) {
    const { palette } = shown(context);
    const driving = context.annotations ? null : context.activity;
    const values = context.annotations ?? driving?.values ?? (context.previewing ? null : this.activity);
    for (const [at, column] of this.columns.entries()) {
      column.forEach(({ face, number }, unit) => {
        const value = values?.[at]?.[unit];
        setText(number, value === undefined || (driving && this.compact) ? "" : formatNumber(value));
        const strength = driving?.strengths[at]?.[unit] ?? value;
        face.style.background = strength === undefined ? "" : palette.behindText(strength);
      });
    }
  }

  /** @param {Scope} scope */
  #markOwners({ context }) {
    const { owners, members } = shown(context).frame;
    for (const [layer, column] of this.columns.slice(1).entries()) {
      column.forEach(({ box, face }, unit) => {
        const owner = members.find((member) => member.id === owners?.[layer]?.[unit]);
        const title = owner ? `Belongs to ${owner.name}` : "";
        face.style.setProperty("--owner", owner ? memberColour(context, owner) : null);
        if (box.title === title) return;
        box.title = title;
        box.classList.toggle("is-owned", owner !== undefined);
      });
    }
  }
}
