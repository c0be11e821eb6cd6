/** A lesson's text, which the service sends as a tree, and its pictures. */

import { directionOf } from "../direction.js";
import { el } from "../dom.js";

/** @import {RoomContext} from "../room/context.js" */
/** @import {Markup} from "../types.js" */

const BLOCKS = ["p", "h3", "ul", "ol", "li", "blockquote", "table"];

/** @param {RoomContext} context @param {Markup} markup @returns {(Node | string)[]} */
export function drawMarkup(context, markup) {
  return markup.map((node) => {
    if (typeof node === "string") return node;
    const [tag, attributes, ...children] = node;
    if (tag === "img") return picture(context, attributes.file, attributes.alt);
    const outward = tag === "a" && { target: "_blank", rel: "noopener noreferrer" };
    const element = el(tag, { ...attributes, ...outward }, drawMarkup(context, children));
    if (BLOCKS.includes(tag) && directionOf(element.textContent) === "rtl") element.dir = "rtl";
    return element;
  });
}

/** A single paragraph without its frame, for a line or a button. @param {RoomContext} context @param {Markup} markup */
export function drawInline(context, markup) {
  return drawMarkup(context, markup.length === 1 && markup[0][0] === "p" ? markup[0].slice(2) : markup);
}

/**
 * As a data address, a drawing belongs to no site, even in a tab of its own. One that is missing leaves its description.
 * @param {RoomContext} context @param {string} name @param {string} alt
 */
function picture({ live, room }, name, alt) {
  const image = el("img", { alt });
  const suffix = name.split(".").pop()?.toLowerCase();
  const reader = new FileReader();
  reader.onload = () => (image.src = String(reader.result));
  live.file("LessonPicture", { room, name }).then(
    (file) => reader.readAsDataURL(new Blob([file], { type: `image/${suffix === "svg" ? "svg+xml" : suffix}` })),
    () => image.replaceWith(el("em", null, alt)),
  );
  return image;
}
