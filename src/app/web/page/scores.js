// The engine's scores: on the board, and as a list of lines.

/** @import { Analysis, Line, Move, View } from "./messages.d.ts" */
/** @import { ThinkerState } from "./thinker.js" */
import { ring, squareLabel } from "./shared/board.js";
import { byId, html } from "./shared/dom.js";
import { COLOURS, brief, signed } from "./shared/words.js";

/** A move that is this many discs behind the best is drawn fainter. */
const FAR_BEHIND = 4;

/** @type {(line: Line) => string} */
const certaintyOf = (line) => (line.exact ? "proven" : line.certainty);

/** @type {(lines: Line[]) => string} What the scores rest on, if they are not all proven. */
function basisOf(lines) {
  const searched = lines.findLast((line) => line.certainty !== "book");
  return searched ? `Estimates, ${searched.certainty}` : "From the book";
}

/** @type {(line: Line) => string} For a screen reader. */
export const spokenScore = (line) => `${signed(line.score)}, ${certaintyOf(line)}`;

/**
 * @param {View} view
 * @param {Line[]} lines Best first.
 */
export function scoreMarks({ legal, side }, lines) {
  return legal.filter((move) => move !== "pass").flatMap((move) => {
    const line = lines.find((it) => it.move === move);
    if (!line) return [ring(`legal ${side}`, move, 0.11)];
    const behind = lines[0].score - line.score;
    const kind = behind <= 0 ? "top" : behind >= FAR_BEHIND ? "behind" : "";
    const rings = [...(line.exact ? [ring("proven", move)] : []), ...(behind <= 0 ? [ring("best", move)] : [])];
    return [...rings, squareLabel(`score ${kind}`, move, brief(line.score, line.exact))];
  });
}

export class LinesPanel {
  /** @type {Line[]} */
  #lines = [];
  #list = byId("lines");

  /** @param {(moves: Move[]) => void} onPick */
  constructor(onPick) {
    this.onPick = onPick;
  }

  /**
   * @param {View} view
   * @param {Analysis | undefined} analysis
   * @param {ThinkerState} state
   * @param {boolean} isOn
   */
  show(view, analysis, state, isOn) {
    const { activity, is_over: isOver } = view;
    const isExercise = activity.type === "playing" || activity.type === "retrying";
    const lines = (this.#lines = analysis?.moves ?? []);
    const isProven = lines.length > 0 && lines.every((line) => line.exact);
    const words = { loading: "Loading the engine\u2026", interrupted: "The engine has stopped", thinking: "", done: "" };
    const progress = isProven ? "All proven" : lines.length > 0 ? basisOf(lines) : "";
    byId("engine").hidden = isExercise && !words[state];
    byId("scores-for").textContent = isOn && !isOver && !isExercise ? `Scores for ${COLOURS[view.side]}` : "Scores";
    byId("engine-state").textContent = words[state] || progress + (progress && state === "thinking" && !isProven ? "\u2026" : "");
    byId("go-on").hidden = !(state === "interrupted" || (state === "done" && analysis && !isProven));
    byId("go-on").textContent = state === "interrupted" ? "Resume" : "Go deeper";

    // The rows stay while their texts change, so that a click or the focus is not lost.
    this.#list.hidden = !isOn || isExercise;
    while (this.#list.children.length < lines.length) this.#list.append(this.#row(this.#list.children.length));
    [...this.#list.querySelectorAll("li")].forEach((row, rank) => {
      const line = lines.at(rank);
      row.hidden = !line;
      const texts = line ? [`${line.move} ${signed(line.score)}`, certaintyOf(line), line.pv.join(" ")] : [];
      texts.forEach((text, column) => (row.children[column].textContent = text));
    });
  }

  /** @param {number} rank */
  #row(rank) {
    return html("li", {},
      html("button", { title: "Play this move", click: () => this.onPick([this.#lines[rank].move]) }),
      html("span", { class: "faint" }),
      html("button", { title: "Play this line", click: () => this.onPick(this.#lines[rank].pv) }));
  }
}
