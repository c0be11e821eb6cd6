// Written by `make types`. The Python dataclasses of the same names say what each field means.

export interface AddedChallenge {
  challenge: string;
  rows: number;
  inputs: Array<string>;
  targets: Array<string>;
}

export interface Aim {
  text: string;
  reading: Reading;
  word: [string, number];
  at_least: number;
  at_most: number;
  met: boolean;
}

export interface Allowance {
  permits: Array<Permit>;
  budget: Budget;
  account: string;
  fixed_data: boolean;
}

export interface Answer {
  name: string;
  value: number;
}

export interface AnswerView {
  question: number;
  first: string;
  right: boolean;
  tries: number;
  passed: boolean;
}

export interface Attached {
  name: string;
  size: number;
}

export interface Backpropagation {
  run: number;
  label: string;
  steps: Array<Step>;
  gradient: number;
  mean_gradient: number;
}

export interface BalanceScenery {
  kind: "balance";
  furthest: number;
  steepest: number;
  pole: number;
  longest: number;
}

export interface Bar {
  text: string;
  count: number;
  right: boolean;
}

export interface BoardEntry {
  id: string;
  name: string;
  room: string;
  wired: boolean;
  online: boolean;
  problem: string | null;
}

export interface Budget {
  parameters: number;
  seconds: number | null;
  work: number | null;
}

export interface BudgetLeft {
  seconds: [number, number] | null;
  work: [number, number] | null;
}

export interface Building {
  run: number;
  can_undo: boolean;
  players_can_undo: boolean;
  hidden: Array<number>;
  activation: string;
  output: string;
  noise: number | null;
  test_share: number;
  hidden_share: number;
  training_cases: number;
  test_cases: number;
}

export interface Cases {
  inputs: Array<Array<number>>;
  targets: Array<Array<number>>;
}

export interface Catalog {
  activations: Array<Choice>;
  outputs: Array<Choice>;
  features: Array<Choice>;
  losses: Array<Choice>;
  methods: Array<Choice>;
  settings: Array<TrainerSetting>;
  formats: Array<Choice>;
}

export interface ChallengeEntry {
  name: string;
  title: string;
  goal: string;
  group: string;
  par: number | null;
  by_hand: boolean;
  ready: boolean;
  built_in: boolean;
}

export interface Choice {
  name: string;
  title: string;
}

export interface ClassProgress {
  classroom: string;
  path: Array<PathStop>;
  learners: Array<Learner>;
  contests: Array<string>;
  questions: Array<QuestionTally>;
  host_finished: Array<string>;
  problems: Array<string>;
}

export interface ClassView {
  classroom: string;
  classes: Record<string, string>;
  locked: boolean;
  joining: Joining;
  permits: Array<Permit>;
  budget: Budget;
  students: Record<string, StudentEntry>;
  boards: Record<string, BoardEntry>;
  rooms: Record<string, RoomEntry>;
  contests: Record<string, ContestEntry>;
  challenges: Array<ChallengeEntry>;
}

export interface CoachView {
  level: Hints;
  hint: HintView | null;
  diagnoses: Array<DiagnosisView>;
  way_out: boolean;
}

export interface ColumnPreview {
  position: number;
  name: string;
  role: "input" | "target" | "left out";
  kind: "number" | "category";
  cells: Array<string>;
}

export interface Commands {
  AddChallenge: { args: { title: string; filename: string; targets?: Array<string | number>; hidden?: Array<number> | null; choices?: TableChoices }; result: AddedChallenge };
  AddStudents: { args: { names: string }; result: Listed };
  AnswerLesson: { args: { room: string; answer: number; question?: number; lesson?: string | null }; result: Marked };
  AnswerNewcomers: { args: { numbers: Array<number>; admit: boolean }; result: object };
  AnswerPairing: { args: { code: string; room: string | null }; result: object };
  BuildNetwork: { args: { room: string; seen: number; hidden?: Array<number> | null; activation?: string | null; output?: string | null; features?: Array<string> | null; noise?: number | null; split?: number | null; loss?: string | null; drop?: boolean }; result: Replaced };
  ContestResults: { args: { contest: string; recompute?: boolean }; result: ContestView };
  ContinueFrom: { args: { room: string; seen: number; run: number; number: number }; result: Replaced };
  CreateContest: { args: { name: string; challenges: Array<string>; teams: Array<string>; minutes: number; scoring?: RankedBy; freeze_minutes?: number; hints?: Hints; rival?: boolean; deal?: boolean; training?: boolean; parameters?: number | null; effort?: number }; result: MadeContest };
  DeleteContest: { args: { contest: string }; result: object };
  DeleteRoom: { args: { room: string }; result: object };
  DeleteSnapshot: { args: { room: string; snapshot: number }; result: object };
  EraseClass: { args: { classroom: string; delete_copies?: boolean }; result: object };
  ExplainCase: { args: { room: string; case?: number; split?: "train" | "test" }; result: ForwardPass };
  ExplainGradient: { args: { room: string; param: Param; case?: number }; result: Backpropagation };
  ExplainMoment: { args: { room: string; step?: number; run?: number | null; number?: number }; result: ForwardPass };
  ExplainPixel: { args: { room: string; subject?: Subject; layer?: number; unit?: number; row?: number; column?: number; channel?: number | null; photo?: string | null }; result: PixelSum };
  ExportMoves: { args: { room: string }; result: object };
  ExportProgress: { args: { format?: string; classroom?: string | null }; result: object };
  ExportResults: { args: { contest: string; format?: "csv" | "json" }; result: object };
  ExportRoom: { args: { room: string; extension?: string; as_imported?: boolean }; result: object };
  FetchLanguageModel: { args: { folder?: string | null }; result: object };
  FreezeNeuron: { args: { room: string; layer: number; neuron: number; frozen?: boolean }; result: object };
  FreezeParams: { args: { room: string; params?: Array<Param>; layers?: Array<number> }; result: object };
  FreshWeights: { args: { room: string; seen: number }; result: Replaced };
  ImportModel: { args: { room: string; seen: number; filename: string; activation?: string | null; more?: Array<Attached>; challenge?: string | null; use_data?: boolean }; result: Imported };
  KeepChallenge: { args: { room: string; title: string }; result: AddedChallenge };
  LessonPicture: { args: { room: string; name: string }; result: object };
  ListMistakes: { args: { room: string; split?: "train" | "test"; cell?: [number, number] | null; first?: number; known?: Array<number> }; result: Mistakes };
  ListMoves: { args: { room: string; run?: number | null; first?: number | null; count?: number }; result: MoveList };
  LoadWeights: { args: { room: string; seen: number }; result: Replaced };
  LookInside: { args: { room: string; subject?: Subject; layer?: number; first?: number; opened?: number | null; has_picture?: boolean; has_layers?: boolean; photo?: string | null }; result: Inside };
  MakeLink: { args: { role: "player" | "viewer"; room?: string | null; contest?: string | null }; result: NewLink };
  MakeRoom: { args: { name: string; challenge?: string | null }; result: MadeRoom };
  MakeWorksheet: { args: { room: string; case?: number; param?: Param | null; key?: boolean }; result: Worksheet };
  MergeStudents: { args: { kept: string; twin: string }; result: object };
  MoveBoard: { args: { board: string; room: string }; result: object };
  MuteHead: { args: { room: string; head: Param; muted?: boolean }; result: object };
  MuteNeuron: { args: { room: string; layer: number; neuron: number; muted?: boolean }; result: object };
  NewClass: { args: { name?: string }; result: object };
  OpenClass: { args: { classroom: string }; result: object };
  OpenToNetwork: { args: {  }; result: object };
  PickAddress: { args: { address: string }; result: object };
  PredictRoom: { args: { room: string; inputs?: Array<Array<number>>; show?: boolean; photo?: string | null }; result: Prediction };
  PreviewModel: { args: { room: string; filename: string; more?: Array<Attached> }; result: ModelPreview };
  PreviewTable: { args: { filename: string; targets?: Array<string | number> | null; choices?: TableChoices }; result: TablePreview };
  Race: { args: { room: string; on?: boolean }; result: object };
  ReadText: { args: { room: string; prompt?: number; text?: string | null; head?: Param | null; looking?: number; sought?: number; blocks?: boolean; moment?: [number, number] | null }; result: Insight };
  RecordCase: { args: { room: string; seen: number; board: string; targets: Array<number>; afresh?: boolean }; result: Replaced };
  RemoveBoard: { args: { board: string }; result: object };
  RemoveChallenge: { args: { challenge: string }; result: object };
  RenameBoard: { args: { room: string; board: string; name: string }; result: object };
  RenameContest: { args: { contest: string; name: string }; result: object };
  RenameRoom: { args: { room: string; name: string }; result: object };
  RenameSnapshot: { args: { room: string; snapshot: number; name: string }; result: object };
  ReplaceCode: { args: { board: string }; result: object };
  ReplayMove: { args: { room: string; run: number; number: number }; result: Moment };
  ReportProgress: { args: { classroom?: string | null }; result: ClassProgress };
  RestoreSnapshot: { args: { room: string; seen: number; snapshot: number }; result: Replaced };
  ResumeRun: { args: { room: string; seen: number; run: number }; result: Replaced };
  RetitleChallenge: { args: { challenge: string; title: string }; result: object };
  RevokeLink: { args: { token: string }; result: NewLink };
  RotateShares: { args: { room: string }; result: object };
  RunContest: { args: { contest: string; action: "start" | "pause" | "resume" | "extend" | "end" | "reveal" | "stop"; seconds?: number; shown?: [number, Phase] | null }; result: object };
  SaveSnapshot: { args: { room: string; name: string }; result: object };
  SendClass: { args: { challenge: string; grouping?: "keep" | "alone" | "together" | "teams"; team_size?: number }; result: object };
  SendLesson: { args: { lesson: string; grouping?: "keep" | "alone" | "together" | "teams"; team_size?: number; afresh?: boolean }; result: object };
  SetClass: { args: { locked?: boolean | null; joining?: Joining | null; new_code?: boolean; name?: string | null }; result: object };
  SetHints: { args: { hints: Hints; room?: string | null }; result: object };
  SetHomework: { args: { on: boolean }; result: object };
  SetPairing: { args: { open: boolean }; result: object };
  SetPermits: { args: { permits: Array<Permit>; room?: string | null; budget?: Budget | null; among?: Array<Permit> }; result: object };
  SetSharing: { args: { on: boolean; server?: string }; result: object };
  ShareRoom: { args: { room: string; sharing: Sharing; rotate_seconds?: number }; result: object };
  ShowFooled: { args: { room: string; subject: Subject }; result: object };
  ShowText: { args: { room: string; prompt?: number; text?: string | null }; result: object };
  ShowWayOut: { args: { room: string }; result: object };
  StartLesson: { args: { room: string; seen: number; lesson: string | null; afresh?: boolean }; result: object };
  StartOver: { args: { room: string; seen: number }; result: Replaced };
  SwitchChallenge: { args: { room: string; seen: number; challenge: string; keep_weights?: boolean; seed?: number | null; if_different?: boolean }; result: Replaced };
  TakeBackCase: { args: { room: string; seen: number; case: number }; result: Replaced };
  TraceCase: { args: { room: string; case?: number; inputs?: Array<number> | null }; result: Trace };
  Train: { args: { room: string; action: "play" | "pause" | "step" | "undo" | "best" | "set"; recipe?: Record<string, any> }; result: object };
  Undo: { args: { room: string; redo?: boolean }; result: object };
  UndoBuild: { args: { room: string; seen: number; drop?: boolean }; result: Replaced };
  WriteOn: { args: { room: string; prompt?: number; text?: string | null; written?: Array<number>; temperature?: number; moment?: [number, number] | null }; result: Continuation };
}

export interface ContestClock {
  contest: string;
  phase: Phase;
  seconds: number;
  rank: number;
  teams: number;
  standings_held: boolean;
}

export interface ContestEntry {
  id: string;
  name: string;
  phase: Phase;
  teams: Array<string>;
  archived: boolean;
  created: number;
}

export interface ContestView {
  id: string;
  name: string;
  phase: Phase;
  round: number;
  seconds: number;
  scoring: RankedBy;
  frozen: boolean;
  called_off: boolean;
  rules: Array<string>;
  rounds: Array<RoundView>;
  standings: Array<Standing>;
}

export interface Continuation {
  written: Array<number>;
  text: string;
  ended: boolean;
}

export interface Contribution {
  name: string;
  moves: number;
  gain: number;
}

export type Control = "network" | "board" | "outputs" | "picture" | "loss" | "members" | "predict" | "edit" | "forward" | "curve" | "backprop" | "worksheet" | "race" | "replay" | "build" | "train" | "mistakes" | "inside";

export interface Course {
  seconds: number;
  path: Series;
  crashed: boolean;
}

export type Curve = Array<[number, number]>;

export interface Decision {
  kind: "units row" | "totals row" | "no target" | "incomplete" | "left out" | "category" | "unit" | "gaps" | "unseen" | "few values";
  column: string | null;
  count: number;
  text: string;
}

export interface DiagnosisView {
  trouble: string;
  name: string;
  cause: string;
  cure: string;
}

export type Display = "table" | "curve" | "plane" | "image" | "car" | "sequence" | "world" | "language";

export interface EarlierRuns {
  run: number;
  runs: Array<TrainingRun>;
}

export interface Episode {
  run: number;
  edits: number;
  move: number;
  scenery: TrackScenery | BalanceScenery | RoadScenery;
  seconds: number;
  steps: number;
  path: Series;
  values: Series;
  neurons: Array<number>;
  crashes: Array<number>;
  outcome: string;
}

export interface EpochResult {
  epoch: number;
  train: number;
  test: number | null;
}

export interface Epochs {
  run: number;
  newest: TrainingRun | null;
  can_return: boolean;
}

export type ErrorKind = "invalid" | "unreachable" | "unanswered" | "forbidden" | "busy" | "stale" | "unconfirmed" | "storage" | "damaged" | "newer" | "unfetched" | "no mnist" | "no challenge" | "no photo" | "activation" | "incomplete" | "closed" | "over" | "frozen" | "held" | "owned";

export interface Exercise {
  title: string;
  text: string;
  questions: Array<[string, string]>;
}

export interface Feeds {
  catalog: Catalog;
  overview: Overview;
  lessons: ClassProgress;
  diagnoses: StuckRooms;
  class: ClassView;
  invitation: Invitation;
  pairing: PairingView;
  sharing: SharingView;
  language: ModelState;
  [name: `contests/${string}`]: ContestView;
  [name: `races/${string}`]: Race;
  [name: `rooms/${string}/layout`]: RoomLayout;
  [name: `rooms/${string}/frame`]: Frame;
  [name: `rooms/${string}/history`]: History;
  [name: `rooms/${string}/metrics`]: RoomMetrics;
  [name: `rooms/${string}/tensors`]: Tensors;
  [name: `rooms/${string}/pictures`]: Pictures;
  [name: `rooms/${string}/pictures/${string}`]: Pictures;
  [name: `rooms/${string}/episode`]: Episode;
  [name: `rooms/${string}/population`]: Population;
  [name: `rooms/${string}/words`]: Words;
  [name: `rooms/${string}/training`]: Training;
  [name: `rooms/${string}/live`]: LiveCases;
  [name: `rooms/${string}/building`]: Building;
  [name: `rooms/${string}/epochs`]: Epochs;
  [name: `rooms/${string}/earlier`]: EarlierRuns;
  [name: `rooms/${string}/snapshots`]: Snapshots;
  [name: `rooms/${string}/coach/${string}`]: CoachView;
  [name: `rooms/${string}/curve/${string}`]: KnobCurve;
  [name: `rooms/${string}/lesson`]: RoomLesson;
}

export type FileState = "same" | "changed" | "broken" | "gone";

export interface ForwardPass {
  run: number;
  steps: Array<Step>;
}

export interface Frame {
  room: string;
  run: number;
  version: number;
  weights: Array<number> | null;
  loss: number;
  accuracy: number | null;
  solved: boolean;
  outputs: Array<Array<number>>;
  choices: Array<number> | null;
  moves: number;
  members: Array<Member>;
  online: number;
  owners: Array<Array<string | null>> | null;
  frozen: Array<Param>;
  frozen_layers: Array<number>;
  muted: Array<[number, number]>;
  hints: Hints;
  clock: ContestClock | null;
  has_live_case: boolean;
  notice: string | null;
  allowance: Allowance | null;
}

export interface HeadAttention {
  pattern: string;
  seekers: Array<number>;
}

export interface HintView {
  sign: Sign;
  headline: string;
  detail: string;
  param: Param | null;
  target: number | null;
}

export type Hints = "off" | "warmer" | "direction" | "full";

export interface History {
  run: number;
  seconds: number;
  curve: Curve;
  rival: Curve | null;
}

export type How = "knob" | "undo" | "redo" | "tune" | "train" | "snapshot" | "replay" | "load" | "mute" | "unmute";

export interface Imported {
  run: number;
  challenge: string;
  notices: Array<Notice>;
  data: string | null;
}

export interface InputColumn {
  name: string;
  position: number;
  words: Array<string>;
  unit: string;
  lenient: boolean;
  gap: Array<number>;
}

export interface Inside {
  run: number;
  layers: Array<InsideLayer>;
  whole: boolean;
  picture: Array<Plane>;
  mattered: Plane | null;
  answers: Array<Answer>;
  wanted: Plane | null;
  opened: Plane | null;
  fooled: boolean;
}

export interface InsideLayer {
  number: number;
  sort: "filters" | "pool" | "skip" | "neurons";
  title: string;
  layer: number | null;
  units: number;
  height: number;
  width: number;
  page: number;
  first: number;
  maps: Array<Plane>;
  values: Array<number>;
}

export interface Insight {
  reading: Reading;
  attention: HeadAttention | null;
  blocks: Array<Array<[string, number]>> | null;
}

export interface Invitation {
  address: string;
  addresses: Record<string, string>;
  local_only: boolean;
  code: string;
  join_url: string;
  links: Record<string, Link>;
}

export type Joining = "together" | "pick" | "deal" | "alone";

export type Kind = "weight" | "bias";

export interface KnobCurve {
  run: number;
  param: Param;
  label: string;
  value: number;
  values: Array<number>;
  losses: Array<number>;
  sample: number | null;
}

export interface Lcd {
  lines: Array<string>;
  seq: number | null;
  param: Param;
  value: number;
  loss: number;
  solved: boolean;
  fine: boolean;
  grid: [number, number, number];
  partner: Param | null;
}

export interface Learner {
  key: string;
  name: string;
  room: string;
  online: boolean;
  lesson: string | null;
  finished: Array<string>;
  work: Record<string, WorkView>;
  points: Array<number | null>;
}

export interface LessonView {
  id: string;
  run: number;
  title: string;
  text: Markup;
  goal: Markup | null;
  rule: string;
  questions: Array<QuestionView>;
  controls: Array<Control> | null;
  panel: Panel | null;
  reached: boolean;
  afterwards: Markup;
  next: string | null;
}

export interface Line {
  name: string;
  formula: string;
  working: Array<string | Weight>;
  result: string;
}

export interface Link {
  token: string;
  role: Role;
  room: string | null;
  contest: string | null;
}

export interface Listed {
  added: Array<string>;
  repeated: Array<string>;
}

export interface LiveCase {
  board: string;
  name: string;
  input_names: Array<string>;
  inputs: Array<number> | null;
  output_names: Array<string>;
  outputs: Array<number>;
  problem: string | null;
}

export interface LiveCases {
  run: number;
  cases: Array<LiveCase>;
  recorded: Array<RecordedCase>;
  takes_more: boolean;
}

export interface MadeContest {
  contest: string;
}

export interface MadeRoom {
  room: string;
}

export interface Marked {
  right: boolean;
  why: Markup;
}

export type Markup = Array<any>;

export interface Member {
  id: string;
  name: string;
  online: boolean;
  cursor: Param;
  label: string;
  value: number;
  holding: boolean;
  owns: string;
  moves: number;
  gain: number;
  knobs: Array<string>;
}

export interface Mistake {
  case: number;
  inputs: Array<number> | null;
  outputs: Array<number>;
  targets: Array<number>;
  said: number | null;
  truth: number | null;
  loss: number;
}

export interface Mistakes {
  run: number;
  total: number;
  cases: number;
  worst: Array<Mistake>;
}

export interface ModelPreview {
  filename: string;
  inputs: number;
  outputs: number;
  layers: number;
  parameters: number;
  classes: Array<string>;
  lacks_labels: boolean;
  activations: "stated" | "between" | "each";
  room_data: string | null;
  challenges: Array<Choice>;
}

export interface ModelState {
  ready: boolean;
  step: string | null;
  share: number;
  problem: string | null;
}

export interface Moment {
  layout: RoomLayout;
  frame: Frame;
  history: History;
  lcd: Lcd;
  tensors: Tensors | null;
  pictures: Pictures | null;
  episode: Episode | null;
  words: Words | null;
}

export interface MoveList {
  run: number;
  runs: Array<RunEntry>;
  total: number;
  start_loss: number;
  moves: Array<MoveView>;
}

export interface MoveView {
  number: number;
  at: number;
  board: string | null;
  name: string;
  how: How;
  param: Param | null;
  label: string;
  before: number | null;
  after: number | null;
  loss: number;
  breakthrough: boolean;
}

export interface NewLink {
  token: string | null;
}

export interface Notice {
  kind: "trainer-paused" | "trainer-failed" | "trainer-interrupted" | "budget-spent" | "frozen-kept" | "thawed";
  text: string;
}

export interface Overview {
  rooms: Array<RoomSummary>;
}

export interface OwnPath {
  finished: Array<string>;
  question: number | null;
  invited: boolean;
}

export interface PageStatus {
  link: "connecting" | "ready" | "no-service" | "lost" | "revoked";
  role: Role | null;
  board: string | null;
  name: string | null;
  room: string | null;
  contest: string | null;
  phase: Phase | null;
  problem: string | null;
  student: StudentStatus | null;
}

export interface PairingView {
  obstacle: "external-broker" | "local-only" | "embedded-broker" | null;
  minutes_left: number;
  waiting: Array<[string, string, string]>;
}

export type Panel = "forward" | "curve" | "backprop" | "worksheet" | "race" | "replay" | "build" | "train" | "mistakes" | "inside";

export interface Param {
  layer: number;
  kind: Kind;
  index: Array<number>;
}

export interface PathStop {
  id: string;
  title: string;
  warning: string | null;
  needs_model: boolean;
}

export type Permit = "build" | "train" | "talk";

export type Phase = "lobby" | "countdown" | "running" | "paused" | "ended" | "final";

export interface PictureLayer {
  units: number;
  scale: Array<number>;
  data: string;
}

export interface Pictures {
  run: number;
  version: number;
  bounds: Curve;
  layers: Array<PictureLayer>;
  pieces: PictureLayer | null;
}

export interface PixelSum {
  run: number;
  top: number;
  left: number;
  height: number;
  width: number;
  source: number;
  channel: number;
  channels: number;
  patch: Array<Array<number | null>>;
  weights: Array<Array<number>> | null;
  own: number;
  others: number;
  bias: number | null;
  total: number;
  activation: string | null;
  result: number;
}

export interface Plane {
  height: number;
  width: number;
  scale: number;
  data: string;
}

export interface Population {
  run: number;
  generation: number;
  drivers: Array<Course>;
}

export interface Prediction {
  inputs: Array<Array<number>>;
  outputs: Array<Array<number>>;
}

export type Press = "short" | "long";

export interface QuestionTally {
  lesson: string;
  number: number;
  text: string;
  bars: Array<Bar>;
}

export interface QuestionView {
  number: number;
  text: Markup;
  choices: Array<Markup>;
}

export interface Race {
  round: number;
  final: boolean;
  scenery: TrackScenery | null;
  racers: Array<Racer>;
}

export interface Racer {
  room: string;
  course: Course;
  lap_seconds: number | null;
}

export type RankedBy = "time" | "moves" | "lap";

export interface Reading {
  tokens: Array<string>;
  words: Array<[string, number]>;
}

export interface RecordedCase {
  inputs: Array<number>;
  targets: Array<number>;
}

export interface Replaced {
  run: number;
  challenge: string;
  notices: Array<Notice>;
}

export interface RoadScenery {
  kind: "road";
  half_width: number;
  car_length: number;
  car_width: number;
  reaches: Array<number>;
  closeness: boolean;
}

export type Role = "host" | "player" | "viewer";

export interface RoomEntry {
  id: string;
  name: string;
  classroom: string;
  owner: string | null;
  run: number;
  title: string;
  challenge: string | null;
  file: FileState;
  permits: Array<Permit>;
  budget: Budget;
  permits_fixed: boolean;
  sharing: Sharing;
  rotate_seconds: number;
  hints: Hints;
  contest: string | null;
  sealed: boolean;
  joinable: boolean;
}

export interface RoomFeeds {
  layout: RoomLayout;
  frame: Frame;
  history: History;
  metrics: RoomMetrics;
  tensors: Tensors;
  pictures: Pictures;
  episode: Episode;
  population: Population;
  words: Words;
  training: Training;
  live: LiveCases;
  building: Building;
  epochs: Epochs;
  earlier: EarlierRuns;
  snapshots: Snapshots;
  coach: CoachView;
  curve: KnobCurve;
  lesson: RoomLesson;
}

export interface RoomLayout {
  room: string;
  name: string;
  run: number;
  challenge: string;
  title: string;
  goal: string;
  rule: string;
  credit: string;
  par: number | null;
  display: Display;
  loss_name: string;
  gives_chances: boolean;
  input_names: Array<string>;
  output_names: Array<string>;
  classes: Array<string> | null;
  image_shape: Array<number> | null;
  tokens: Array<string> | null;
  architecture: Record<string, any>;
  tensors: Array<TensorInfo>;
  size: number;
  train: Cases;
  test: Cases | null;
  columns: Array<InputColumn> | null;
  full_marks: [number, string] | null;
  picks_largest: boolean;
  thumbnails: boolean;
  has_verdict: boolean;
  imported_as: string | null;
}

export interface RoomLesson {
  lesson: LessonView | null;
  path: Array<PathStop>;
  boards: Record<string, OwnPath>;
}

export interface RoomMetrics {
  run: number;
  train: SplitMetrics;
  test: SplitMetrics | null;
}

export interface RoomSummary {
  id: string;
  name: string;
  title: string;
  loss: number;
  best: number;
  solved: boolean;
  moves: number;
  members: Array<string>;
  idle_seconds: number | null;
  stuck: boolean;
  curve: Curve;
  has_verdict: boolean;
}

export interface RoundView {
  challenge: string;
  title: string;
  seconds: number;
  hidden_split: boolean;
  has_laps: boolean;
  standings: Array<Standing>;
  rival: Curve | null;
  full_marks: [number, string] | null;
}

export interface RunEntry {
  run: number;
  challenge: string;
  title: string;
  at: number;
  parent: number | null;
  parent_move: number | null;
}

export interface Series {
  scales: Array<number>;
  bits: number;
  data: string;
}

export type Sharing = "free" | "neurons" | "layers";

export interface SharingView {
  offered: boolean;
  on: boolean;
  server: string;
  address: string | null;
  is_open: boolean;
  problem: string | null;
  moves: number;
  waiting: Array<[number, string]>;
}

export type Sign = "warmer" | "colder" | "up" | "down" | "go" | "wait" | "thinking";

export interface Snapshot {
  id: number;
  name: string;
  challenge: string;
  loss: number;
  at: number;
  title: string;
}

export interface Snapshots {
  snapshots: Array<Snapshot>;
}

export interface SplitMetrics {
  loss: number;
  accuracy: number | null;
  confusion: Array<Array<number>> | null;
}

export interface Standing {
  rank: number;
  team: string;
  room: string;
  loss: number;
  solved: boolean;
  seconds: number | null;
  moves: number;
  points: number;
  curve: Curve;
  members: Array<Contribution>;
  parameters: number | null;
  public_rank: number | null;
  lap_seconds: number | null;
}

export interface Step {
  title: string;
  text: string;
  lines: Array<Line>;
  omitted: number;
  lit: Array<Param>;
  numbers: Array<Array<number> | null>;
}

export interface StuckRooms {
  rooms: Record<string, string>;
}

export interface StudentEntry {
  name: string;
  classroom: string;
  waiting: boolean;
  homework: boolean;
}

export interface StudentStatus {
  classroom: string;
  class_is_on: boolean;
  step: "leave" | "rejoin" | null;
}

export interface Subject {
  case: number;
  split: "train" | "test";
  inputs: Array<number> | null;
  flipped: Array<number>;
}

export interface TableChoices {
  inputs: Array<string | number>;
  ignore: Array<string | number>;
  keep: Array<string | number>;
  categories: Array<string | number>;
  numbers: Array<string | number>;
  labels: boolean;
  gaps: Array<string>;
  drop_gaps: boolean;
  keep_totals: boolean;
  header_rows: number | null;
}

export interface TablePreview {
  columns: Array<ColumnPreview>;
  width: number;
  header_rows: number;
  gaps: Array<string>;
  summary: string;
  decisions: Array<Decision>;
  problem: string | null;
}

export interface TensorInfo {
  layer: number;
  kind: Kind;
  type: string;
  activation: string;
  shape: Array<number>;
  offset: number;
  grid: [number, number, number];
}

export interface Tensors {
  run: number;
  version: number;
  scales: Array<number>;
  data: Array<string>;
}

export interface Trace {
  run: number;
  version: number;
  inputs: Array<number>;
  outputs: Array<number>;
  stages: Array<TracedStage>;
  case: number | null;
  targets: Array<number> | null;
  loss: number | null;
}

export interface TracedStage {
  type: string;
  layer: number | null;
  activation: string;
  shape: Array<number>;
  sums: Array<number>;
  activations: Array<number>;
  attention: Array<Array<number>> | null;
}

export interface TrackScenery {
  kind: "track";
  centre: Series;
  length: number;
  width: number;
  car_length: number;
  rays: Array<number>;
  reach: number;
}

export interface TrainerSetting {
  name: string;
  title: string;
  low: number;
  high: number;
  step: number;
  whole: boolean;
  methods: Array<string>;
}

export interface Training {
  run: number;
  playing: boolean;
  steps: number;
  methods: Array<string>;
  recipe: Record<string, any>;
  usual: Record<string, any>;
  can_undo: boolean;
  racing: boolean;
  notice: Notice | null;
  budget: BudgetLeft | null;
}

export interface TrainingRun {
  number: number;
  run: number;
  network: string;
  parameters: number;
  data: string;
  first_recipe: Record<string, any>;
  recipe: Record<string, any>;
  work: number;
  curve: Array<[number, number, number | null]>;
  last: EpochResult;
  best: EpochResult | null;
  overfits: boolean;
  ending: "best" | "undone" | null;
}

export interface Weight {
  text: string;
  param: Param;
  value: number;
}

export interface Words {
  run: number;
  aims: Array<Aim>;
  problem: string | null;
}

export interface WorkView {
  moves: number;
  seconds: number;
  hints: number;
  coach: Hints;
  answers: Array<AnswerView>;
}

export interface Worksheet {
  weights: Array<[string, string]>;
  case: Array<[string, string]>;
  exercises: Array<Exercise>;
  key: Array<Array<Line>> | null;
}
