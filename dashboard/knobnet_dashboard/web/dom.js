/** Building pages out of elements. Strings only ever become text nodes, so nothing a user typed can become markup. */

import { directed, directionOf, isolateRuns, needsDirection } from "./direction.js";

/** @typedef {Node | string | number | null | undefined | false} Child */
/** @typedef {Record<string, unknown> | null} Attributes */

/**
 * `el("button", {class: "primary", onclick: save}, "Save")`. A function becomes a listener, `true` an empty attribute,
 * and `false`, null and undefined are left out, as children too. Arrays of children are flattened.
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} [attributes]
 * @param {...(Child | Child[])} children
 * @returns {HTMLElementTagNameMap[T]}
 */
export function el(tag, attributes, ...children) {
  return furnish(document.createElement(tag), attributes, children);
}

/** @param {string} classes @param {...(Child | Child[])} children */
export function div(classes, ...children) {
  return el("div", { class: classes }, ...children);
}

/**
 * The same as `el`, for drawings.
 * @template {keyof SVGElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} [attributes]
 * @param {...(Child | Child[])} children
 * @returns {SVGElementTagNameMap[T]}
 */
export function svg(tag, attributes, ...children) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** A drawing of 100 by 100 that takes the shape of its box. @param {...(Child | Child[])} children */
export function stretchedChart(...children) {
  return svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true" }, ...children);
}

/**
 * Replace an element's children, by the rules of `el`. Each string keeps its own direction of writing, so a name is
 * best given as a child of its own. An element that holds just one string takes that string's direction.
 * @param {Element} element
 * @param {...(Child | Child[])} children
 */
export function fill(element, ...children) {
  const shown = children.flat().filter((child) => child !== null && child !== undefined && child !== false);
  const [first] = shown;
  const rightToLeft = typeof first === "string" && needsDirection(first) && directionOf(first) === "rtl";
  if (rightToLeft && shown.length === 1 && !element.matches("option")) element.setAttribute("dir", "rtl");
  else if (element.getAttribute("dir") === "rtl") element.removeAttribute("dir");
  element.replaceChildren(...shown.flatMap((child) => (child instanceof Node ? child : written(element, `${child}`))));
}

/** @param {Element} parent @param {string} text @returns {(Node | string)[]} */
function written(parent, text) {
  if (!needsDirection(text)) return [text];
  if (parent instanceof SVGElement || parent.matches("option")) return [directed(text)];
  if (parent.matches("textarea")) return [text];
  /** @param {string} dir @param {(Node | string)[]} pieces */
  const bdi = (dir, ...pieces) => {
    const element = Object.assign(document.createElement("bdi"), { dir });
    element.append(...pieces);
    return element;
  };
  const words = text.trim();
  const [before, after] = text.split(words);
  return [before, bdi(directionOf(words), ...isolateRuns(words, (run, dir) => bdi(dir, run))), after];
}

/**
 * Set an element's text, sparing the browser a layout when it is the same.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text && element.textContent !== directed(text)) fill(element, text);
}

/**
 * Keep a list's children in line with a list of items. An item that stays keeps its element, with its focus.
 * @template T
 * @param {Element} list
 * @param {(key: string, item: T) => {element: Element, update?: (item: T) => void, stop?: () => void}} make
 * @returns {(items: [key: string, item: T][]) => void}
 */
export function keyedList(list, make) {
  /** @type {Map<string, ReturnType<typeof make>>} */ const children = new Map();
  return (items) => {
    const keys = new Set(items.map(([key]) => key));
    for (const [key, child] of children) {
      if (keys.has(key)) continue;
      children.delete(key);
      child.stop?.();
      child.element.remove();
    }
    for (const [at, [key, item]] of items.entries()) {
      const child = children.get(key) ?? make(key, item);
      if (!children.has(key)) list.insertBefore(child.element, list.children[at] ?? null);
      children.set(key, child);
      child.update?.(item);
    }
  };
}

/** Shows one thing at a time in `parent`, and takes it down when another key is asked for. @param {Element} parent */
export function slot(parent) {
  /** @type {string | null} */ let shown = null;
  /** @type {(() => void) | void} */ let unmount;
  return {
    /** @param {string} key @param {(element: HTMLElement) => (() => void) | void} mount */
    show(key, mount) {
      if (key === shown) return;
      shown = key;
      unmount?.();
      parent.replaceChildren();
      unmount = mount(parent.appendChild(el("div")));
    },
    close: () => unmount?.(),
  };
}

/** @param {(() => void)[]} stops @returns {() => void} calls them all */
export function together(...stops) {
  return () => {
    for (const stop of stops) stop();
  };
}

/** @type {Map<string, Promise<unknown>>} */
const sheets = new Map();

/**
 * Add a stylesheet to the document, once: `loadStyle(new URL("./mine.css", import.meta.url))`.
 * @param {URL} url
 * @returns {Promise<unknown>} settles when the rules apply
 */
export function loadStyle(url) {
  const loading =
    sheets.get(url.href) ??
    new Promise((done) =>
      document.head.append(el("link", { rel: "stylesheet", href: url, onload: done, onerror: done })),
    );
  sheets.set(url.href, loading);
  return loading;
}

/**
 * @template {HTMLElement | SVGElement} E
 * @param {E} element
 * @param {Attributes | undefined} attributes
 * @param {(Child | Child[])[]} children
 * @returns {E}
 */
function furnish(element, attributes, children) {
  fill(element, ...children);
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (typeof value === "function") element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    else if (name === "style") element.style.cssText = String(value);
    else if (name === "title" && typeof value === "string") element.setAttribute(name, directed(value));
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value !== null && value !== undefined) element.setAttribute(name, String(value));
  }
  return element;
}
