/** The tool that picks which layers and parameters nothing may move. */

import { keyedList } from "../dom.js";
import { button, checkbox, row, Select } from "../forms.js";
import { give } from "../notices.js";
import { paramAt, paramLabel, sameParam } from "../room/params.js";
import { mountNeuronFreezes } from "./freeze-neurons.js";

/** @import {Scope} from "../room/scope.js" */
/** @import {Param, RoomLayout} from "../types.js" */

const MOST_LISTED = 300; // parameters; in a larger network they are picked with the cursor

/** @param {Scope} scope @param {HTMLElement} element */
export function mountFreeze(scope, element) {
  const { context } = scope;
  const run = () => context.layout?.run;
  scope.rebuild(["layout"], run, (inner) => context.layout && showControls(inner, element, context.layout));
}

/** @param {Scope} scope @param {HTMLElement} element @param {RoomLayout} layout */
function showControls(scope, element, layout) {
  const { context } = scope;
  const { live, room } = context;
  const others = (/** @type {Param | null} */ param) =>
    context.frame?.frozen.filter((one) => !sameParam(one, param)) ?? [];
  const freeze = (/** @type {Param[]} */ params) =>
    give(live, "FreezeParams", { room, params, layers: layers.flatMap((box, at) => (box.value ? [at] : [])) });
  const add = (/** @type {Param | null} */ param) => param && freeze([...others(param), param]);
  const types = [...new Map(layout.tensors.map(({ layer, type }) => [layer, type])).values()];
  /** @type {import("../forms.js").Field[]} */
  const layers = types.map((type, at) => checkbox(`Layer ${at + 1} (${type})`, () => freeze(others(null))));
  const params = Array.from({ length: layout.size > MOST_LISTED ? 0 : layout.size }, (_, at) => paramAt(layout, at));
  const options = ["Pick one…", ...params.map(paramLabel)].map((title, at) => [at ? title : "", title]);
  const picker = new Select("Freeze a parameter", /** @type {[string, string][]} */ (options), (label) =>
    add(params.find((param) => paramLabel(param) === label) ?? null),
  );
  const chips = row();
  const showChips = keyedList(chips, (label, /** @type {Param} */ param) => ({
    element: button(`${label} ✕`, () => freeze(others(param)), { class: "pill", "aria-label": `Thaw ${label}` }),
  }));
  const thaw = button("Thaw all", () => give(live, "FreezeParams", { room }));
  mountNeuronFreezes(scope, element);
  scope.show(
    element,
    ...layers.map((box) => box.element),
    params.length > 0 && picker.element,
    button("Freeze the one under my cursor", () => add(context.selected)),
    chips,
    thaw,
  );
  scope.paint(["frame"], () => {
    const { frozen = [], frozen_layers: frozenLayers = [] } = context.frame ?? {};
    for (const [at, box] of layers.entries()) box.show(frozenLayers.includes(at));
    showChips(frozen.map((param) => [paramLabel(param), param]));
    thaw.disabled = frozen.length + frozenLayers.length === 0;
  });
}
