/** How the guide and every panel are put on the page. */

import { loadStyle } from "../dom.js";
import { paramAt, positionOf } from "../room/params.js";
import { Scope, shown } from "../room/scope.js";

/** @import {RoomContext} from "../room/context.js" */

/**
 * @param {string} sheet a stylesheet in this folder
 * @param {(scope: Scope, element: HTMLElement) => void} build runs once its rules apply
 * @returns {(element: HTMLElement, context: RoomContext) => () => void}
 */
export function part(sheet, build) {
  return (element, context) => {
    const scope = new Scope(context);
    loadStyle(new URL(sheet, import.meta.url)).then(() => scope.closed || build(scope, element));
    return () => scope.close();
  };
}

/** @param {RoomContext} context The selected parameter; until one is picked, the first. */
export function chosenParam(context) {
  const { layout } = shown(context);
  return paramAt(layout, Math.max(0, positionOf(layout, context.selected)));
}
