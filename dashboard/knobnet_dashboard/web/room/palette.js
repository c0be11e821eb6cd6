/** The theme's colours in the form that a canvas needs. */

import { clamp } from "./format.js";

/** @import {Frame, Member, PageStatus} from "../types.js" */

const OWN_COLOUR = "#6d4fe0";
const MEMBER_COLOURS = ["#0a7f63", "#b4308a", "#6b7500", "#00788c", "#8a5a2b", "#c0263f", "#5b6783"];

/** Okabe and Ito's colours, which people with any common colour blindness can tell apart. */
export const CLASS_COLOURS = ["#e69f00", "#0072b2", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#999999"];

export class Palette {
  /** @param {Element} element */
  constructor(element) {
    const style = getComputedStyle(element);
    const colour = (/** @type {string} */ name) => style.getPropertyValue(`--${name}`).trim();
    this.text = colour("text");
    this.muted = colour("muted");
    this.line = colour("line");
    this.card = colour("card");
    this.positive = colour("positive");
    this.negative = colour("negative");
    this.neutral = colour("neutral");
    this.accent = colour("accent");
    this.good = colour("good");
    this.glow = colour("glow");
    this.font = style.fontFamily;
    this.ramp = Uint32Array.from({ length: 255 }, (_, at) =>
      blend(this.neutral, at < 127 ? this.negative : this.positive, Math.abs(at - 127) / 127),
    );
  }

  /** @param {number} strength From −1, orange, to 1, blue. @returns {number} a pixel of an ImageData */
  pixel(strength) {
    return this.ramp[127 + Math.round(127 * clamp(strength, -1, 1))];
  }

  /** @param {number} strength The same colour, for CSS. */
  css(strength) {
    const pixel = this.pixel(strength);
    return `rgb(${pixel & 255} ${(pixel >> 8) & 255} ${(pixel >> 16) & 255})`;
  }

  /** Pale enough that a number on it can be read, in both themes. @param {number} strength from -1 to 1 */
  behindText(strength) {
    return this.css(0.48 * clamp(strength, -1, 1));
  }
}

/** @param {string} from @param {string} to Both "#rrggbb". @param {number} share @returns {number} a pixel */
export function blend(from, to, share) {
  const [red, green, blue] = [1, 3, 5].map((at) =>
    Math.round(parseInt(from.slice(at, at + 2), 16) * (1 - share) + parseInt(to.slice(at, at + 2), 16) * share),
  );
  return ((255 << 24) | (blue << 16) | (green << 8) | red) >>> 0;
}

/** @param {{frame: Frame | null, status: PageStatus | null}} context @param {Member | undefined} member */
export function memberColour({ frame, status }, member) {
  if (!member || member.id === status?.board) return OWN_COLOUR;
  return MEMBER_COLOURS[Math.max(0, frame?.members.indexOf(member) ?? 0) % MEMBER_COLOURS.length];
}
