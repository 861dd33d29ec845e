// The messages between the page and `src/study`. A test holds real replies against these types.

/** `X` is Black. */
export type Side = "X" | "O";
/** A square such as `f5`, or `pass`. */
export type Move = string;
/** 64 of `X`, `O` and `-`, row by row from a1. */
export type Board = string;
/** A node of a game's tree. It holds only for the view that gave it. */
export type NodeId = number;

// What the page asks

export type Format =
  | "transcript" | "sgf" | "pgn" | "ggf" | "board" | "diagram" | "obf"
  | "reviewed_sgf" | "reviewed_pgn" | "picture" | "numbered_picture";
export type Step = "start" | "back" | "forward" | "end" | "previous_line" | "next_line" | "next_mistake";
export type Beginning = "start" | "opening" | "here";

export type Command =
  | { type: "show" | "promote" | "delete" | "undo" | "redo" | "turn" | "mirror" }
  | { type: "review" | "retry" | "try_mistakes" | "show_answer" | "analyse" | "take_back" | "hint" }
  | { type: "play"; move: Move }
  | { type: "play_line"; moves: Move[] }
  | { type: "goto"; node: NodeId }
  | { type: "comment"; node: NodeId; text: string; is_sequel: boolean }
  | { type: "mark"; mark: string }
  | { type: "set_up"; position: string }
  | { type: "step"; to: Step }
  | { type: "seek"; seen: string }
  | { type: "challenge"; person: Side; level: string; from: Beginning; seed: number; minutes?: number }
  | { type: "spend"; milliseconds: number }
  | { type: "learn"; finding: Finding };

/** What a text or a file may not say of itself. */
export interface Hints {
  side: Side | null;
  encoding: string | null;
}

/** One of the files that follow a request. */
export interface Attached {
  name: string;
  bytes: number;
}

export type Request =
  | { type: "edit"; saved: string | null; command: Command }
  | ({ type: "open"; pasted: boolean; files?: Attached[] } & Hints)
  | { type: "export"; saved: string; format: Format }
  | { type: "collect"; files?: Attached[]; saved?: string[] }
  | { type: "consult"; collection: string; query: Query }
  | { type: "open_drill"; files: Attached[] }
  | { type: "drill"; saved: string; command: DrillCommand };

/** The reply to each kind of request, unless that fails. */
export interface Replies {
  edit: View;
  open: Opened;
  export: { type: "text" } & Export;
  collect: Collected;
  consult: { type: "consulted"; answer: Answers[keyof Answers] };
  open_drill: DrillView;
  drill: DrillView;
}
export interface Export {
  text: string;
  warning: string | null;
}
export interface Failure {
  type: "error";
  message: string;
}
export type Reply = Replies[keyof Replies] | Failure;

// What it is told

export interface Opened {
  type: "opened";
  /** The same whenever these games are opened. */
  id: string;
  games: { title: string; saved: string }[];
  notices: string[];
}

export interface View {
  type: "view";
  saved: string;
  title: string;
  heading: Heading;
  note: { node: NodeId; comment: string; marks: string[] } | null;
  tags: [string, string][];
  position: string;
  board: Board;
  layout: Move[];
  side: Side;
  legal: Move[];
  is_over: boolean;
  status: string;
  opening: string | null;
  message: Description | null;
  recent: Move[];
  pass: string | null;
  current: NodeId;
  last: Listed | null;
  judged: ReviewedMove | null;
  main_moves: number;
  is_main: boolean;
  rows: Row[];
  review: Review | null;
  losses: [string, string] | null;
  needs_review: boolean;
  can_step: boolean;
  can_review: boolean;
  can_go_to_mistake: boolean;
  can_try_mistakes: boolean;
  can_retry: boolean;
  can_show_answer: boolean;
  can_hint: boolean;
  can_take_back: boolean;
  can_promote: boolean;
  can_delete: boolean;
  can_undo: boolean;
  can_redo: boolean;
  activity: Activity;
  agenda: { key: string; questions: Question[] };
  line: string;
  sgf: Export | null;
  stored: Stored;
}

export interface Heading {
  black: string;
  white: string;
  result: string;
  explanation: string | null;
  occasion: string | null;
}

export interface Description {
  headline: string;
  comparison: string;
  line: string;
}

export interface Listed {
  node: NodeId;
  ply: number | null;
  side: Side;
  move: Move;
  marks?: string[];
  has_comment?: boolean;
}

export interface Row extends Listed {
  judged: ReviewedMove | null;
  variations: (Listed | "(" | ")")[][];
}

export type Activity =
  | { type: "analysing" }
  | { type: "reviewing"; done: number; total: number }
  | { type: "playing"; hint: Move | null; clock: Clock | null }
  | { type: "retrying"; mistake: Move | null; attempt: Attempt | null; answer: ReviewedMove | null };

export interface Clock {
  milliseconds: number;
  is_running: boolean;
}

export interface Attempt {
  move: Move;
  is_good: boolean | null;
}

// The explorer

export interface Collected {
  type: "collected";
  id: string;
  games: number;
  notices: string[];
}

export interface GameFilter {
  player: string | null;
  side: Side | null;
  since: number | null;
}

export type Query =
  | { type: "position"; line: string; filter: GameFilter; listed: number }
  | { type: "game"; index: number }
  | { type: "puzzles"; filter: GameFilter; empties: [number, number]; count: number; seed: number };

/** The answer to each kind of query, and the two that any query may get. */
export interface Answers {
  position: { type: "position"; player: string | null; tally: Tally; moves: Continuation[]; games: ListedGame[] };
  game: { type: "game"; saved: string; place: number };
  puzzles: { type: "puzzles"; question: Question };
  unknown_player: { type: "unknown_player"; matches: number; candidates: [string, number][] };
  forgotten: { type: "forgotten" };
}

export interface Tally {
  games: number;
  wins: number;
  draws: number;
  losses: number;
  unfinished: number;
}

/** The page has the scores from its own analysis, so they are `null` here. */
export interface Continuation extends Tally {
  move: Move;
  same: Move[];
  opening: string | null;
  score: null;
  exact: false;
  certainty: null;
}

export interface ListedGame {
  index: number;
  move: Move | null;
  players: string;
  result: string | null;
  occasion: string;
}

// A set of puzzles

export type DrillCommand =
  | { type: "show" | "retry" | "show_answer" | "next" | "restart" }
  | { type: "play"; move: Move }
  | { type: "learn"; finding: Finding };

export interface DrillView {
  type: "drill_view";
  saved: string;
  notices: string[];
  solved: number;
  total: number;
  count: string;
  puzzle: PuzzleView | null;
}

export interface PuzzleView {
  title: string;
  source: string;
  solver: Side;
  task: string;
  verdict: "open" | "missed" | "solved";
  message: string;
  board: Board;
  legal: Move[];
  recent: Move[];
  wrong: Move | null;
  answer: Move | null;
  line: string;
  can_retry: boolean;
  can_show_answer: boolean;
  question: Question | null;
}

// What the engine is asked, and what it finds

export type Question =
  | { type: "analyse"; position: string; seconds: number | null }
  | { type: "solve"; position: string }
  | { type: "choose"; position: string; level: string; seed: number }
  | { type: "judge"; moves: unknown[]; reply: unknown }
  | { type: "prove"; position: string; solver: Side }
  | ({ type: "find_puzzles" } & Record<string, unknown>);

/** The page only hands it back, except that it makes a set of the `sgf` of `puzzles`. */
export type Finding = { type: "chosen" | "judged" | "proven" | "puzzles" } & Record<string, unknown>;

export type Report =
  | { type: "scores"; analysis: Analysis }
  | { type: "finding"; finding: Finding }
  | { type: "done" }
  | Failure;

// The objects of `--format jsonl`, which docs/analysis.md describes

export interface Line {
  move: Move;
  score: number;
  exact: boolean;
  certainty: string;
  pv: Move[];
}

export interface Analysis extends Line {
  board: Board;
  side: Side;
  bounds: [number, number];
  depth: number;
  nodes: number;
  seconds: number;
  moves?: Line[];
}

export interface BriefMove {
  ply: number | null;
  side: Side;
  move: Move;
  best: Move;
  loss: number;
  exact: boolean;
}

export interface ReviewedMove extends BriefMove {
  score: number;
  best_score: number;
  grade: "best" | "good" | "inaccuracy" | "mistake" | "blunder";
  mistake: boolean;
  certainty: string;
  empties: number;
  board: Board;
  pv: Move[];
}

export interface Review {
  board: Board;
  result: number | null;
  recorded_result: string | null;
  event: string | null;
  date: string | null;
  opening: string | null;
  complete: boolean;
  nodes: number;
  totals: Record<Side, { name: string | null; loss: number; exact_loss: number; worst: BriefMove[] }>;
  turning_point: (BriefMove & { from: Side | "even"; to: Side | "even" }) | null;
  verdict: string;
  moves: ReviewedMove[];
}

// The library of games

/** What other programs can read of a game. The fingerprint is a hash of the SGF. */
export interface Stored {
  sgf: string;
  fingerprint: string;
}

/** A game's place in a file of several games. */
export interface Origin {
  file: string;
  index: number;
}

/** All the games of a file, as it was opened. */
export type KeptFile = Pick<Opened, "id" | "games">;

export interface Kept {
  id: string;
  saved: string;
  origin: Origin | null;
  /** It changes with `saved`. It is `null` for a game that is not yet kept under its id. */
  revision: string | null;
  fingerprint: string;
}

export type Shelf = "games" | "deleted";

export interface ShelfEntry {
  id: string;
  title: string;
  /** When it was last on the board, in milliseconds since 1970. */
  touched: number;
  /** The name of its file, if it has one. */
  file: string | null;
  /** Why that file cannot be read. Such an entry is no game. */
  problem: string | null;
}

export interface Listing {
  /** It is `null` for a library in the browser. */
  folder: string | null;
  entries: ShelfEntry[];
}

/** A change is on the disk when its promise is fulfilled. */
export interface Library {
  list(shelf: Shelf): Promise<Listing>;
  /** The game with this id, or else one with this fingerprint. */
  find(id: string): Promise<Kept | null>;
  /**
   * Keeps a game, unless `revision` is no longer the library's. Either way it gives what the library
   * then holds under that id.
   */
  keep(game: Omit<Kept, "fingerprint"> & { touched: number }, summary: Stored & { title: string }): Promise<Kept | null>;
  /** Deletes or restores a game, and gives its new id. */
  move(id: string, to: Shelf): Promise<string>;
  emptyDeleted(): Promise<void>;
  /** All the games as one SGF file. */
  all(): Promise<string>;
  keepFile(file: KeptFile): Promise<void>;
  findFile(id: string): Promise<KeptFile | null>;
}

/** What `backend.js` exports: the native one here, and that of `bindings/wasm`. */
export interface Backend {
  /** Whether a link to this page works on other machines. */
  isPublic: boolean;
  /** Settles once the engine can think. */
  ready: Promise<void>;
  library: Library;
  /** The name and the games of the file that the page should begin with. */
  first(): Promise<[string, Opened] | null>;
  answer(request: Blob): Promise<Reply>;
  /** It ends without a `done` report if the engine was taken for another question. */
  think(question: Question, signal: AbortSignal, onReport: (report: Report) => void): Promise<void>;
}
