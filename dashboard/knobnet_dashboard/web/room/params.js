/** Naming parameters, and finding them in the flat list of weights. */

/** @import {Kind, Param, RoomLayout, TensorInfo} from "../types.js" */

/** @param {Param} param Its name on the LCD, where everything counts from 1. */
export function paramLabel({ layer, kind, index }) {
  return kind[0] + [layer, ...index].map((number) => number + 1).join(".");
}

/** @param {Param | null} one @param {Param | null} other */
export function sameParam(one, other) {
  return one !== null && other !== null && paramLabel(one) === paramLabel(other);
}

/** @param {number[]} shape */
export function sizeOf(shape) {
  return shape.reduce((size, side) => size * side, 1);
}

/** @param {RoomLayout} layout @param {{layer: number, kind: Kind}} which */
export function tensorOf(layout, { layer, kind }) {
  return layout.tensors.find((tensor) => tensor.layer === layer && tensor.kind === kind);
}

/**
 * @param {RoomLayout} layout
 * @param {Param | null} param
 * @returns {number} −1 if this network has no such parameter, as just after a change of challenge
 */
export function positionOf(layout, param) {
  const tensor = param && tensorOf(layout, param);
  if (!param || tensor?.shape.length !== param.index.length) return -1;
  if (param.index.some((at, axis) => at >= tensor.shape[axis])) return -1;
  return tensor.offset + param.index.reduce((flat, at, axis) => flat * tensor.shape[axis] + at, 0);
}

/** @param {RoomLayout} layout @param {number} position @returns {Param} */
export function paramAt(layout, position) {
  const { layer, kind, shape, offset } = /** @type {TensorInfo} */ (
    layout.tensors.findLast((t) => t.offset <= position)
  );
  const index = shape.map((side, axis) => Math.floor((position - offset) / sizeOf(shape.slice(axis + 1))) % side);
  return { layer, kind, index };
}

/** @param {RoomLayout} layout @returns {Record<string, any>[]} The layers that a Param's `layer` counts. */
export function tunableLayers(layout) {
  return tunableAmong(layout.architecture.layers);
}

/** @param {Record<string, any>[]} layers @returns {Record<string, any>[]} With those inside skip connections. */
export function tunableAmong(layers) {
  return layers.flatMap((layer) =>
    layer.weight ? [layer] : tunableAmong([...(layer.layers ?? []), ...(layer.shortcut ?? [])]),
  );
}

/** @param {RoomLayout} layout */
export function hasSkips(layout) {
  return layout.architecture.layers.some((/** @type {{kind: string}} */ layer) => layer.kind === "skip");
}

/** @param {RoomLayout} layout @returns {string[] | undefined} The features that are made of the inputs, if any. */
export function featureNames(layout) {
  return layout.architecture.layers.find((/** @type {{kind: string}} */ layer) => layer.kind === "features")?.names;
}

/** @param {RoomLayout} layout @returns {string[]} What the first layer receives. */
export function sourceNames(layout) {
  return featureNames(layout)?.map((name) => name.replace("^2", "²")) ?? layout.input_names;
}

/** @param {RoomLayout} layout @param {Param} param Where it sits, in words. */
export function describeParam(layout, { layer, kind, index }) {
  const layers = tunableLayers(layout);
  if (layers[layer]?.kind !== "dense") return `${kind} in layer ${layer + 1}`;
  if (hasSkips(layout) && kind === "weight") return `input ${index[1] + 1} → neuron ${layer + 1}.${index[0] + 1}`;
  const neuron = (/** @type {number} */ depth, /** @type {number} */ unit) =>
    (depth < 0 ? sourceNames(layout)[unit] : depth === layers.length - 1 && layout.output_names[unit]) ||
    `neuron ${depth + 1}.${unit + 1}`;
  return kind === "bias"
    ? `bias of ${neuron(layer, index[0])}`
    : `${neuron(layer - 1, index[1])} → ${neuron(layer, index[0])}`;
}
