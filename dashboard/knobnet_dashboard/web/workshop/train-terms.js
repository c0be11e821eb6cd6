/** A network learns from cases in epochs, and in a world it is bred in generations. */

/** @import {RoomLayout} from "../types.js" */

/**
 * @typedef {object} Terms
 * @property {string} round one round of training
 * @property {string} rounds
 * @property {string} loss the one that training lowers
 * @property {string} lossKey what stands before its value in the chart's legend
 * @property {string} work how it is counted
 * @property {string[]} settings those that are always in view
 */

/** @type {Terms} */
const ON_CASES = {
  round: "Epoch",
  rounds: "Epochs",
  loss: "Training loss",
  lossKey: "train",
  work: "Work is parameters × cases seen, so a smaller network gets more epochs.",
  settings: ["rate", "batch", "l2"],
};

/** @type {Terms} */
const IN_A_WORLD = {
  round: "Generation",
  rounds: "Generations",
  loss: "Loss",
  lossKey: "loss",
  work: "Work is parameters × moments tried, so a smaller population gets more generations.",
  settings: ["population", "mutation"],
};

/** @param {RoomLayout | null} layout */
export function termsOf(layout) {
  return layout?.display === "world" ? IN_A_WORLD : ON_CASES;
}
