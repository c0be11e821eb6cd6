/** Building pages out of elements. Strings only ever become text nodes, so nothing a user typed can become markup. */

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
 * Replace an element's children, by the rules of `el`.
 * @param {Element} element
 * @param {...(Child | Child[])} children
 */
export function fill(element, ...children) {
  const shown = children.flat().filter((child) => child !== null && child !== undefined && child !== false);
  element.replaceChildren(...shown.map((child) => (child instanceof Node ? child : String(child))));
}

/**
 * Set an element's text, sparing the browser a layout when it is the same.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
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
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (typeof value === "function") element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    else if (name === "style") element.style.cssText = String(value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value !== null && value !== undefined) element.setAttribute(name, String(value));
  }
  fill(element, ...children);
  return element;
}
