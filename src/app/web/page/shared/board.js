// The board as a picture, in which a square is one unit wide.

/** @import { Board, Move, ReviewedMove, Side } from "../messages.d.ts" */
import { byId, svg } from "./dom.js";
import { COLOURS, SIDES, brief } from "./words.js";

const COLUMNS = "abcdefgh";
/** In the order of a board's text. */
export const SQUARES = [..."12345678"].flatMap((row) => [...COLUMNS].map((column) => column + row));

// A mark names its square, and `drawBoard` puts it where that square lies.

/** @type {(kind: string, square: Move, radius?: number) => Element} */
export const ring = (kind, square, radius = 0.41) => svg("circle", { class: kind, "data-square": square, r: radius });

/** @type {(kind: string, square: Move, text: string) => Element} */
export const squareLabel = (kind, square, text) => svg("text", { class: kind, "data-square": square }, text);

/** @param {Move[]} layout */
function emptyBoard(layout) {
  const parts = [svg("rect", { class: "felt", x: -0.06, y: -0.06, width: 8.12, height: 8.12, rx: 0.12 })];
  /** @type {(one: Move, other: Move) => string} The letter or the digit that two neighbours share. */
  const shared = (one, other) => one[one[0] === other[0] ? 0 : 1];
  for (let i = 0; i < 8; i++) {
    if (i > 0) parts.push(svg("path", { class: "grid", d: `M${i} 0V8M0 ${i}H8` }));
    parts.push(svg("text", { class: "label", x: i + 0.5, y: -0.27 }, shared(layout[i], layout[i + 8])));
    parts.push(svg("text", { class: "label", x: -0.27, y: i + 0.5 }, shared(layout[8 * i], layout[8 * i + 1])));
  }
  for (const cx of [2, 6]) for (const cy of [2, 6]) parts.push(svg("circle", { class: "grid", cx, cy, r: 0.055 }));
  return parts;
}

/**
 * @param {Element} picture
 * @param {Board} board
 * @param {Element[]} marks Drawn over the discs.
 * @param {Move[]} [layout] The squares as they lie on the screen, row by row.
 */
export function drawBoard(picture, board, marks, layout = SQUARES) {
  const stones = [...board].flatMap((side, i) => (side === "-" ? [] : ring(`stone ${side}`, SQUARES[i], 0.42)));
  for (const part of [...stones, ...marks]) {
    const [index, prefix] = [layout.indexOf(part.getAttribute("data-square") ?? ""), part.tagName === "circle" ? "c" : ""];
    part.setAttribute(`${prefix}x`, String((index % 8) + 0.5));
    part.setAttribute(`${prefix}y`, String((index >> 3) + 0.5));
  }
  picture.replaceChildren(...emptyBoard(layout), ...stones, ...marks);
}

/**
 * For the board before a move: where it went, and where it should have gone.
 * @param {ReviewedMove | undefined} move
 */
export function moveMarks(move) {
  if (!move || move.move === "pass") return [];
  const marks = [ring(`played ${move.side}`, move.move), ring("best", move.best)];
  if (move.mistake) marks.push(ring("wrong", move.move));
  if (move.best !== move.move) marks.push(squareLabel("", move.best, brief(move.best_score, move.exact)));
  return [...marks, squareLabel(`on-${move.side}`, move.move, brief(move.score, move.exact))];
}

/** @type {(board: Board, side: Side) => number} */
export const discCount = (board, side) => [...board].filter((disc) => disc === side).length;

/**
 * @param {Board} board
 * @param {Side | undefined} mover
 */
export function showCounts(board, mover) {
  for (const side of SIDES) {
    const count = byId(`count-${side}`);
    count.textContent = String(discCount(board, side));
    count.setAttribute("aria-label", `${COLOURS[side]}: ${count.textContent} discs`);
    count.classList.toggle("mover", side === mover);
  }
}
