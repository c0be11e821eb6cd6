/** The service's views as the browser gets them. knobnet_shared/views.py and messages.py say what each field means. */

/**
 * @typedef {"weight" | "bias"} Kind
 * @typedef {"short" | "long"} Press
 * @typedef {{layer: number, kind: Kind, index: number[]}} Param
 * @typedef {[low: number, high: number, step: number]} Grid
 * @typedef {[seconds: number, loss: number][]} Curve
 * @typedef {"lobby" | "countdown" | "running" | "paused" | "ended" | "final"} Phase
 * @typedef {"off" | "warmer" | "direction" | "full"} Hints
 * @typedef {{layer: number, kind: Kind, type: string, shape: number[], offset: number, grid: Grid}} TensorInfo
 * @typedef {{inputs: number[][], targets: number[][]}} Cases
 *
 * @typedef {{room: string, name: string, run: number, challenge: string, title: string, goal: string, rule: string,
 *   par: number | null, display: "table" | "curve" | "plane" | "image" | "car" | "sequence", loss_name: string,
 *   input_names: string[], output_names: string[], classes: string[] | null, image_shape: number[] | null,
 *   tokens: string[] | null, architecture: Record<string, any>, tensors: TensorInfo[], size: number, train: Cases,
 *   test: Cases | null, recipe: Record<string, any>, credit: string}} RoomLayout
 *
 * @typedef {{id: string, name: string, online: boolean, cursor: Param, label: string, value: number, holding: boolean,
 *   owns: string, moves: number, gain: number, knobs: string[]}} Member
 * @typedef {{contest: string, phase: Phase, seconds: number, rank: number, teams: number, frozen: boolean}}
 *   ContestClock
 * @typedef {{playing: boolean, steps: number, method: string, problem: string | null}} Training
 * @typedef {{room: string, run: number, version: number, weights: number[] | null, loss: number,
 *   accuracy: number | null, solved: boolean, outputs: number[][], moves: number, members: Member[],
 *   owners: (string | null)[][] | null, frozen: Param[], frozen_layers: number[], hints: Hints,
 *   clock: ContestClock | null, training: Training | null, notice: string | null}} Frame
 *
 * @typedef {{run: number, seconds: number, curve: Curve, rival: Curve | null}} History
 * @typedef {{loss: number, accuracy: number | null, confusion: number[][] | null}} SplitMetrics
 * @typedef {{run: number, train: SplitMetrics, test: SplitMetrics | null}} RoomMetrics
 * @typedef {{run: number, version: number, scales: number[], data: string}} Tensors
 * @typedef {{units: number, scale: number[], data: string}} PictureLayer
 * @typedef {{run: number, version: number, side: number, bounds: [number, number][], layers: PictureLayer[],
 *   pieces?: PictureLayer | null}} Pictures
 *
 * @typedef {{number: number, at: number, board: string | null, name: string, how: string, param: Param | null,
 *   label: string, before: number | null, after: number | null, loss: number, breakthrough: boolean}} MoveView
 * @typedef {{name: string, moves: number, gain: number}} Contribution
 * @typedef {{rank: number, team: string, room: string, loss: number, solved: boolean, seconds: number | null,
 *   moves: number, points: number, curve: Curve, members: Contribution[]}} Standing
 * @typedef {{challenge: string, title: string, seconds: number, hidden_split: boolean, standings: Standing[],
 *   rival: Curve | null}} RoundView
 * @typedef {{id: string, name: string, phase: Phase, round: number, seconds: number, scoring: "time" | "moves",
 *   frozen: boolean, rules: string[], rounds: RoundView[], standings: Standing[]}} ContestView
 *
 * @typedef {{lines: string[], seq: number | null, param: Param, value: number, loss: number, solved: boolean,
 *   fine: boolean, grid: Grid}} Lcd
 * @typedef {{link: "connecting" | "ready" | "no-service" | "lost" | "revoked", role: "host" | "player" | "viewer" | null,
 *   board: string | null, name: string | null, room: string | null, contest: string | null,
 *   problem: string | null}} Status
 *
 * @typedef {object} Live The page's connection, from live.js.
 * @property {(feed: string, callback: (view: any) => void) => () => void} watch
 * @property {(op: string, args: object, file?: Blob) => Promise<any>} call
 * @property {(op: string, args: object, filename: string) => Promise<unknown>} download
 * @property {(leaf: "knob" | "button" | "cursor", payload: object) => void} send
 * @property {(leaf: "tune" | "predict", payload: object) => Promise<any>} ask
 * @property {(callback: (lcd: Lcd) => void) => () => void} onLcd
 * @property {(callback: (status: Status) => void) => () => void} onStatus
 */

export {};
