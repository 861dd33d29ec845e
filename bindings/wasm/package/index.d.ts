/** Black is `"X"`, and White is `"O"`. */
export type Side = "X" | "O";

/** A square in lower case, from `"a1"` to `"h8"`, or `"pass"`. */
export type Move = string;

export type Notation = "transcript" | "board" | "diagram" | "obf" | "ggf" | "pgn" | "sgf";

/** A start position and the moves played from it. It is synchronous, and loads no weights. */
export class Game {
  /**
   * Reads one game or board in any notation, such as `"f5d6c3"`, 64 squares and the side to move, or
   * PGN. With no text, the game is at the usual start. A text that cannot be read throws an error.
   */
  constructor(text?: string);
  /** The last position's 64 squares from a1 to h8, row by row, as `X`, `O` and `-`. */
  readonly board: string;
  /** The side to move. */
  readonly side: Side;
  /** The board and the side to move, as a text that makes a game. */
  readonly position: string;
  /** The number of empty squares. */
  readonly empties: number;
  /** The moves so far, passes included. */
  readonly moves: Move[];
  /** What the reader had to leave out of the text, such as a variation with an illegal move. */
  readonly warnings: readonly string[];
  /** A side that must pass has the one move `"pass"`, and a finished game has none. */
  legalMoves(): Move[];
  /** Plays a move, after a forced pass if one was left out. An illegal move throws, and changes nothing. */
  play(move: Move): void;
  /** Takes back the last move or pass, and returns it. It throws if there is none. */
  undo(): Move;
  isOver(): boolean;
  /** Black's margin, with empty squares going to the winner, or null until the game is over. */
  result(): number | null;
  discCount(side: Side): number;
  /** The game in a notation. PGN and SGF keep the names, comments and variations that were read. */
  to(notation: Notation): string;
  copy(): Game;
  /** The transcript, from which `new Game` makes the same moves again. */
  toString(): string;
  /** The transcript too. */
  toJSON(): string;
}

/** How far a score can be trusted. Only `"exact"` is the proven result of perfect play. */
export type Certainty =
  | `depth ${number}`
  | "book"
  | `selective ${number}%`
  | "win/loss/draw"
  | "lower bound"
  | "upper bound"
  | "exact";

/** A move with its score in discs for the side that makes it, and the play that is expected. */
export interface Line {
  move: Move;
  score: number;
  exact: boolean;
  certainty: Certainty;
  /** It begins with `move`. */
  pv: Move[];
}

/** What `outflank analyze --format jsonl` prints, less the record's number. */
export interface Analysis extends Omit<Line, "move"> {
  board: string;
  side: Side;
  /** Null once the game is over. */
  move: Move | null;
  /** The lowest and the highest score that are still possible, as far as is proven. */
  bounds: [number, number];
  depth: number;
  nodes: number;
  seconds: number;
  /** With `multipv`: the best moves, best first. */
  moves?: Line[];
  /** The moves that were searched, unless they were all. */
  moves_to_search?: Move[];
  /** The last named opening that the game passed through. */
  opening: string | null;
  /** The level that chose `move`, which may therefore not be the best. */
  level?: number;
}

/** A move to play, which there always is. */
export interface Choice extends Analysis {
  move: Move;
}

export interface BriefMove {
  /** The discs placed in the game, this one included. It is null for a pass. */
  ply: number | null;
  side: Side;
  move: Move;
  best: Move;
  /** The discs that the move has cost. */
  loss: number;
  exact: boolean;
}

export interface ReviewedMove extends BriefMove {
  score: number;
  best_score: number;
  grade: "best" | "good" | "inaccuracy" | "mistake" | "blunder";
  mistake: boolean;
  certainty: Certainty;
  /** Like `board`, before the move. */
  empties: number;
  board: string;
  /** The best line. */
  pv: Move[];
}

export interface Totals {
  name: string | null;
  loss: number;
  /** The part of `loss` that is proven. */
  exact_loss: number;
  worst: BriefMove[];
}

/** What `outflank review --format jsonl` prints, less the record's number. */
export interface Review {
  /** The game's last board. */
  board: string;
  /** Black's margin, or null if the game is unfinished. */
  result: number | null;
  /** The result as the record states it, such as `34-30`. */
  recorded_result: string | null;
  event: string | null;
  date: string | null;
  /** The last named opening that the game passed through. */
  opening: string | null;
  complete: boolean;
  nodes: number;
  totals: Record<Side, Totals>;
  /** The mistake that decided the game, with who was ahead before and after it. */
  turning_point: (BriefMove & { from: Side | "even"; to: Side | "even" }) | null;
  /** A sentence on the turning point. */
  verdict: string;
  moves: ReviewedMove[];
}

/** The moves and passes that a review has judged, of all that the game has. */
export interface ReviewProgress {
  done: number;
  total: number;
}

/** The options of every task. The first limit that is reached ends a search. */
export interface TaskOptions<Progress> {
  /** A limit in seconds. */
  time?: number | undefined;
  /** A limit in positions searched. */
  nodes?: number | undefined;
  /** Whether the opening book may answer, as by default it may. */
  book?: boolean | undefined;
  /** Fixes the random choices of a level and of the book, which otherwise vary from call to call. */
  seed?: number | undefined;
  /** Once it is aborted, the search stops and the promise is rejected with its reason. */
  signal?: AbortSignal | undefined;
  /** If it throws, the search stops and the promise is rejected with that error. */
  onProgress?: ((progress: Progress) => void) | undefined;
}

export interface SearchOptions extends TaskOptions<Analysis> {
  /** How many of the best moves get a score and a line. */
  multipv?: number | "all" | undefined;
  /** The only moves to search. */
  moves?: readonly Move[] | undefined;
  /** Searches to the end of the game at this confidence, from 50 to 99 percent, and proves nothing. */
  selectivity?: number | undefined;
}

export interface AnalyzeOptions extends SearchOptions {
  /** A limit in plies, from 1 to 60. */
  depth?: number | undefined;
  /** Gives the moves as an opponent of this strength sees them. It is no depth. */
  level?: number | undefined;
}

export interface SolveOptions extends SearchOptions {
  /** Proves only who wins, which is faster than by how much. */
  wld?: boolean | undefined;
  /** Proves the score if it lies between these two, and otherwise only a bound. */
  window?: readonly [number, number] | undefined;
}

export interface ChooseOptions extends TaskOptions<Analysis> {
  /** The opponent's strength, from 1 for a beginner to 10, with up to two decimals. It is no depth. */
  level?: number | undefined;
  /** A limit in plies, from 1 to 60. */
  depth?: number | undefined;
  /** The seconds that the mover has left. */
  clock?: number | undefined;
  /** The seconds that are added to that clock after each move. */
  increment?: number | undefined;
}

/** The limits are for each move. */
export interface ReviewOptions extends TaskOptions<ReviewProgress> {
  /** A limit in plies, from 1 to 60. */
  depth?: number | undefined;
  /** Moves are solved from this many empty squares on. The default is 20. */
  solveFrom?: number | undefined;
}

export interface EngineOptions {
  /** Megabytes for the transposition table, from 1 to 1024. The default is 64. */
  hashMb?: number | undefined;
  /** Gives up the download of the weights. */
  signal?: AbortSignal | undefined;
}

/**
 * The engine, in a worker of its own. It does its tasks one at a time, in the order of the calls.
 * Each takes a `Game`, which may be changed as soon as the call returns, or a text that makes one.
 */
export class Engine {
  private constructor();
  /** Starts the worker, and loads the weights. An idle engine does not keep Node running. */
  static create(options?: EngineOptions): Promise<Engine>;
  /** The best move. With no limit the depth is 16, and the book gives the scores that it knows better. */
  analyze(game: Game | string, options?: AnalyzeOptions): Promise<Analysis>;
  /** The proven score. Under a limit, `certainty` tells whether it was reached. */
  solve(game: Game | string, options?: SolveOptions): Promise<Analysis>;
  /** The move to play, which is not played. With no limit, clock or level, a search takes a second. */
  choose(game: Game | string, options?: ChooseOptions): Promise<Choice>;
  /** Every move beside the best one. With no limit the depth is 12, and the book helps. */
  review(game: Game | string, options?: ReviewOptions): Promise<Review>;
  /** Ends the worker and frees its memory. Tasks that are not done are rejected. */
  close(): void;
}
