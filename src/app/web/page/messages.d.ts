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

export type Format = "transcript" | "sgf" | "pgn" | "ggf" | "board" | "diagram" | "obf";
export type Step = "start" | "back" | "forward" | "end" | "previous_line" | "next_line" | "next_mistake";
export type Beginning = "start" | "opening" | "here";

export type Command =
  | { type: "show" | "promote" | "delete" | "review" | "retry" | "analyse" | "take_back" | "undo" | "redo" }
  | { type: "play"; move: Move }
  | { type: "play_line"; moves: Move[] }
  | { type: "goto"; node: NodeId }
  | { type: "comment"; node: NodeId; text: string; is_sequel: boolean }
  | { type: "mark"; mark: string }
  | { type: "set_up"; position: string }
  | { type: "step"; to: Step }
  | { type: "challenge"; person: Side; level: string; from: Beginning; seed: number }
  | { type: "learn"; finding: Finding };

/** What a text or a file may not say of itself. */
export interface Hints {
  side: Side | null;
  encoding: string | null;
}

export type Request =
  | { type: "edit"; saved: string | null; command: Command }
  | ({ type: "open"; pasted: boolean; files?: { name: string; bytes: number }[] } & Hints)
  | { type: "export"; saved: string; format: Format };

/** The reply to each kind of request, unless that fails. */
export interface Replies {
  edit: View;
  open: Opened;
  export: { type: "text" } & Export;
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
  games: { title: string; saved: string }[];
  notices: string[];
}

export interface View {
  type: "view";
  saved: string;
  title: string;
  heading: Heading;
  tags: [string, string][];
  position: string;
  board: Board;
  side: Side;
  legal: Move[];
  is_over: boolean;
  status: string;
  current: NodeId;
  last: Listed | null;
  judged: ReviewedMove | null;
  main_moves: number;
  is_main: boolean;
  rows: Row[];
  review: Review | null;
  needs_review: boolean;
  can_undo: boolean;
  can_redo: boolean;
  activity: Activity;
  agenda: { key: string; questions: Question[] };
  line: string;
  sgf: Export | null;
}

export interface Heading {
  black: string;
  white: string;
  result: string;
  explanation: string | null;
  occasion: string | null;
}

export interface Listed {
  node: NodeId;
  ply: number | null;
  side: Side;
  move: Move;
}

export interface Row extends Listed {
  judged: ReviewedMove | null;
  variations: (Listed | "(" | ")")[][];
}

export type Activity =
  | { type: "analysing" }
  | { type: "reviewing"; done: number; total: number }
  | { type: "playing"; can_take_back: boolean; is_finished: boolean }
  | { type: "retrying"; mistake: Listed | null; attempt: Attempt | null };

export interface Attempt {
  move: Move;
  verdict: { loss: number; is_good: boolean; exact: boolean } | null;
}

// What the engine is asked, and what it finds

export type Question =
  | { type: "analyse"; position: string; seconds: number | null }
  | { type: "solve"; position: string }
  | { type: "choose"; position: string; level: string; seed: number }
  | { type: "judge"; moves: unknown[]; reply: unknown };

/** The page only hands it back. */
export type Finding = { type: "chosen" | "judged" } & Record<string, unknown>;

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
  complete: boolean;
  nodes: number;
  totals: Record<Side, { name: string | null; loss: number; exact_loss: number; worst: BriefMove[] }>;
  turning_point: (BriefMove & { from: Side | "even"; to: Side | "even" }) | null;
  verdict: string;
  moves: ReviewedMove[];
}

/** What `backend.js` exports: the native one here, and that of `bindings/wasm`. */
export interface Backend {
  /** Whether a link to this page works on other machines. */
  isPublic: boolean;
  /** Settles once the engine can think. */
  ready: Promise<void>;
  /** The name and the games of the file that the page should begin with. */
  first(): Promise<[string, Opened] | null>;
  answer(request: Blob): Promise<Reply>;
  /** It ends without a `done` report if the engine was taken for another question. */
  think(question: Question, signal: AbortSignal, onReport: (report: Report) => void): Promise<void>;
}
