/** The diagram's wires, each glowing with what its source sends at the moment that the world's picture shows. */

import { svg } from "../dom.js";

/** @import {Scope} from "../room/scope.js" */
/** @import {Param} from "../types.js" */

const MOST_WIRES = 150; // beyond these, only the neurons light up

/**
 * @param {Scope} scope
 * @param {SVGElement} drawing
 * @param {{param: Param, wire: SVGElement | null}[]} marks
 */
export function mountCurrents(scope, drawing, marks) {
  const { context } = scope;
  const wired = marks.flatMap(({ param, wire }) => (wire ? [{ param, wire, glow: svg("path") }] : []));
  if (wired.length > MOST_WIRES) return;
  const glows = svg("g", { class: "net-currents" }, ...wired.map(({ glow }) => glow));
  drawing.prepend(glows);
  scope.paint(["activity", "annotations"], () => {
    const strengths = context.annotations ? null : context.activity?.strengths;
    for (const { param, wire, glow } of wired) {
      const strength = wire.dataset.sign === "0" ? undefined : strengths?.[param.layer]?.[param.index[1]];
      const size = Math.abs(strength ?? 0);
      wire.setAttribute("opacity", strength === undefined ? "1" : (0.35 + 0.65 * size).toFixed(2));
      glow.setAttribute("opacity", (0.32 * size).toFixed(2));
      if (size === 0) continue;
      glow.dataset.sign = wire.dataset.sign;
      glow.setAttribute("d", wire.getAttribute("d") ?? "");
      glow.setAttribute("stroke-width", String(2 * parseFloat(wire.style.strokeWidth) + 4));
    }
  });
}
