// Draws a view and the engine's scores for it.

/** @import { Analysis, Command, Line, Move, View } from "./messages.d.ts" */
/** @import { Session } from "./session.js" */
/** @import { ThinkerState } from "./thinker.js" */
import { showActivity } from "./activity.js";
import { GameClock } from "./clock.js";
import { NoteEditor } from "./note.js";
import { LinesPanel, scoreMarks, spokenScore } from "./scores.js";
import { discCount, drawBoard, moveMarks, ring, showCounts } from "./shared/board.js";
import { byId, html } from "./shared/dom.js";
import { Graph } from "./shared/graph.js";
import { MoveList } from "./shared/moves.js";
import { costliestPly, showHeading, showSummary } from "./shared/summary.js";
import { COLOURS } from "./shared/words.js";
import { Squares } from "./squares.js";

/** @typedef {(wish: Command | ((view: View) => Command | undefined)) => void} Act */

/** @type {(move: Move) => (view: View) => Command | undefined} A square that is no move is no error. */
export const playIfLegal = (move) => (view) => (view.legal.includes(move) ? { type: "play", move } : undefined);

/** @type {(count: number) => (view: View) => Command} */
const goAfterMoves = (count) => (view) => ({ type: "goto", node: view.rows[count - 1]?.node ?? 0 });

/**
 * The hint in a game. In a retry, the move of the game and the one that is being tried, or the answer.
 * @param {View} view
 */
function exerciseMarks({ activity, side }) {
  if (activity.type === "playing") return activity.hint ? [ring("best", activity.hint)] : [];
  if (activity.type !== "retrying") return [];
  const { mistake, attempt, answer } = activity;
  const played = answer ? moveMarks(answer) : mistake ? [ring("wrong was-played", mistake)] : [];
  if (!attempt || attempt.move === answer?.best || attempt.move === answer?.move) return played;
  const verdict = attempt.is_good === null ? [] : [ring(attempt.is_good ? "right" : "wrong", attempt.move)];
  return [...played, ring(`played ${side}`, attempt.move), ...verdict];
}

export class Display {
  /** @type {View | undefined} */
  #view;
  /** @type {Analysis | undefined} */
  #analysis;
  /** A search that begins again passes through depths that are already on the board, and is shown from this one on. */
  #depthToReach = 0;
  /** @type {ThinkerState} */
  state = "done";
  /** @type {Map<string, string>} What each costly part was last drawn from. */
  #drawn = new Map();
  /** @type {(lines: Line[]) => void} Gets the scores that are on the board. */
  onScores = () => {};

  /**
   * @param {Act} act
   * @param {Act} actQuietly It leaves the notices in place, since the next key or tick may come before they are read.
   */
  constructor(act, actQuietly) {
    this.act = act;
    this.squares = new Squares(byId("squares"), (square) => act(playIfLegal(square)));
    this.lines = new LinesPanel((moves) => act(moves.length === 1 ? playIfLegal(moves[0]) : { type: "play_line", moves }));
    this.list = new MoveList((node) => act({ type: "goto", node }));
    this.note = new NoteEditor(actQuietly);
    this.clock = new GameClock(actQuietly);
    this.graph = new Graph(byId("graph"), "after", (point) => act(goAfterMoves(point)));
  }

  get wantsScores() {
    return byId("show-scores", HTMLInputElement).checked;
  }

  /**
   * @param {View} view
   * @param {Session} session
   */
  show(view, { file, game }) {
    const { heading, rows, review, tags } = view;
    if (view.position !== this.#view?.position) this.#analysis = undefined;
    this.#view = view;
    document.title = `${view.title} \u2013 outflank`;
    showHeading({ ...heading, result: heading.result === "unfinished" ? "\u2013" : heading.result });
    showCounts(view.board, view.is_over ? undefined : view.side);
    showActivity(view);
    this.note.show(view, game.id);
    this.clock.show(view, game.id);
    this.#showScores();

    const games = byId("games", HTMLSelectElement);
    games.hidden = !file;
    if (this.#isNew("file", file?.id)) {
      games.replaceChildren();
      file?.games.forEach(({ title }, index) => games.append(new Option(`${index + 1}. ${title}`)));
    }
    games.selectedIndex = game.origin?.index ?? 0;

    byId("chart").hidden = byId("sides").hidden = !review;
    if (this.#isNew("review", review) && review) {
      showSummary(review, view.losses ?? [], (index) => this.act(goAfterMoves(index + 1)));
      this.graph.show(review);
    }
    this.graph.mark(view.main_moves);
    byId("no-moves").hidden = rows.length > 0;
    if (this.#isNew("rows", rows)) this.list.show(rows, review && costliestPly(review));
    this.list.mark(view.current);
    byId("details").hidden = tags.length === 0;
    byId("tags").replaceChildren(...tags.flatMap(([name, text]) => [html("dt", {}, name), html("dd", {}, text)]));
    this.#announce(view);
  }

  /** @param {Analysis} analysis */
  showAnalysis(analysis) {
    if (analysis.board !== this.#view?.board || analysis.side !== this.#view.side) return;
    if (this.#analysis && analysis.depth < this.#depthToReach) return;
    // Within one search the depth may fall, since it is the book's while a book move leads.
    [this.#analysis, this.#depthToReach] = [analysis, 0];
    this.#showScores();
  }

  /** @param {ThinkerState} state */
  showState(state) {
    this.state = state;
    if (state === "thinking") this.#depthToReach = this.#analysis?.depth ?? 0;
    this.#showScores();
  }

  #showScores() {
    const view = this.#view;
    if (!view) return;
    const isAllowed = this.wantsScores && (view.activity.type === "analysing" || view.activity.type === "reviewing");
    const analysis = isAllowed ? this.#analysis : undefined;
    const lines = analysis?.moves ?? [];
    const recent = view.recent.map((move) => ring("last", move, 0.08));
    const marks = exerciseMarks(view);
    const unmarked = view.legal.filter((move) => !marks.some((mark) => mark.tagName === "text" && mark.getAttribute("data-square") === move));
    drawBoard(byId("board"), view.board, [...recent, ...scoreMarks({ ...view, legal: unmarked }, lines), ...marks], view.layout);
    this.squares.label(view.board, (square) => {
      const line = lines.find(({ move }) => move === square);
      return view.legal.includes(square) ? `legal move${line ? `, ${spokenScore(line)}` : ""}` : undefined;
    }, view.layout);
    this.lines.show(view, analysis, this.state, this.wantsScores);
    this.onScores(lines);
  }

  /** @param {View} view */
  #announce({ last, status, board, message }) {
    const played = message ? `${message.headline} ${this.wantsScores ? message.comparison : ""}` : (last ? `${COLOURS[last.side]} played ${last.move}.` : "");
    const text = `${played} ${status}. Black has ${discCount(board, "X")}, White ${discCount(board, "O")}.`;
    if (this.#isNew("announcement", text)) byId("announcer").textContent = text;
  }

  /** @type {(part: string, source: unknown) => boolean} */
  #isNew(part, source) {
    const [before, now] = [this.#drawn.get(part), JSON.stringify([source])];
    this.#drawn.set(part, now);
    return now !== before;
  }
}
