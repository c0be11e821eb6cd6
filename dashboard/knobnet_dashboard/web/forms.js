/** Controls for live state. Only a person's gesture sends anything, and no view overwrites what is being edited. */

import { div, el, keyedList, loadStyle, setText } from "./dom.js";
import { attempt } from "./notices.js";

/** @import {Child} from "./dom.js" */
/** @typedef {(value: any) => unknown} Send Gets the field's new value. Its promise gives null if that is refused. */
/** @typedef {[value: string, title: string][]} Options */

const LEAST_MENU_PX = 280; // a menu opens higher up if it has less room below its button

const SETTLE_MS = 1500; // for the view that confirms a change

export const formStyle = loadStyle(new URL("forms.css", import.meta.url));

/** A labelled control. With `send`, each change is sent at once; without, it waits for its form. */
export class Field {
  /** @type {string | number | boolean} */ #shown = "";
  #edited = false;

  /** @param {string} label @param {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} control @param {Send} [send] */
  constructor(label, control, send) {
    this.control = control;
    this.element = el("label", { class: "field" }, el("span", null, label), control);
    control.ariaLabel = label;
    control.oninput = () => (this.#edited = true);
    if (!send) return;
    control.onblur = () => this.#edited && this.reset();
    control.onchange = async () => {
      this.#edited = false;
      const refused = (await send(this.value)) === null;
      setTimeout(() => this.#draw(), refused ? 0 : SETTLE_MS);
    };
  }

  /** @returns {any} a checkbox's is true or false, any other's is its text */
  get value() {
    return this.control.type === "checkbox" ? Boolean(Reflect.get(this.control, "checked")) : this.control.value;
  }

  /** @param {string | number | boolean} value as the service has it */
  show(value) {
    if (value === this.#shown) return;
    this.#shown = value;
    this.#draw();
  }

  /** Drop what the person has entered. */
  reset() {
    this.#edited = false;
    this.#draw();
  }

  #draw() {
    if (!this.#edited) Reflect.set(this.control, this.control.type === "checkbox" ? "checked" : "value", this.#shown);
  }
}

export class Select extends Field {
  #showOptions = keyedList(this.control, (value) => {
    const element = el("option", { value });
    return { element, update: (/** @type {string} */ title) => setText(element, title) };
  });

  /** @param {string} label @param {Options} options @param {Send} [send] */
  constructor(label, options = [], send = undefined) {
    super(label, el("select"), send);
    this.offer(options);
  }

  /** @param {Options} options Those with the same title also show their values. */
  offer(options, current = options[0]?.[0] ?? "") {
    const twin = (/** @type {string} */ title) => options.filter((option) => option[1] === title).length > 1;
    this.#showOptions(options.map(([value, title]) => [value, value && twin(title) ? `${title} (${value})` : title]));
    this.show(current);
  }
}

/** @param {string} label @param {Record<string, unknown>} attributes @param {Send} [send] */
export function input(label, attributes = {}, send = undefined) {
  return new Field(label, el("input", { autocomplete: "off", ...attributes }), send);
}

/** @param {string} label @param {Send} [send] */
export function checkbox(label, send) {
  return input(label, { type: "checkbox" }, send);
}

/** @param {string} label @param {Send} [send] */
export function nameInput(label, send) {
  return input(label, { required: true, maxlength: 40 }, send);
}

/** @param {string} label @param {() => unknown} onclick @param {Record<string, unknown>} attributes */
export function button(label, onclick, attributes = {}) {
  return el("button", { type: "button", onclick, ...attributes }, label);
}

/** @param {...(Child | Child[])} children side by side, on as many lines as they need */
export function row(...children) {
  return div("row", ...children);
}

/**
 * Once `submit` has succeeded, the fields are reset and a menu around the form closes.
 * @param {string} label of its button
 * @param {(Field | Child)[]} parts
 * @param {() => Promise<unknown>} submit gives null if it was refused
 */
export function form(label, parts, submit) {
  const send = el("button", { class: "primary" }, label);
  const onsubmit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    send.disabled = true;
    const refused = (await attempt(submit)) === null;
    send.disabled = false;
    if (refused) return;
    for (const part of parts) if (part instanceof Field) part.reset();
    /** @type {HTMLElement | null} */ (send.closest(":popover-open"))?.hidePopover();
  };
  const children = parts.map((part) => (part instanceof Field ? part.element : part));
  return el("form", { class: "stack", onsubmit }, children, send);
}

/** A button that opens `content` below itself. @param {string} label @param {Child[]} content */
export function menu(label, content, primary = false) {
  const panel = el("div", { class: "card stack", popover: "auto" }, content);
  const onclick = () => {
    const { left, bottom } = opener.getBoundingClientRect();
    panel.style.cssText = `--left: ${left}px; --top: ${Math.min(bottom, Math.max(0, innerHeight - LEAST_MENU_PX))}px`;
  };
  const opener = button(label, onclick, { class: primary && "primary" });
  opener.popoverTargetElement = panel;
  return div("menu", opener, panel);
}
