// The 64 squares as controls over a board's picture, for the pointer, the keyboard and screen readers.

/** @import { Board, Move, Side } from "./messages.d.ts" */
import { SQUARES } from "./shared/board.js";
import { html } from "./shared/dom.js";
import { COLOURS } from "./shared/words.js";

/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const FIRST_IN_FOCUS = "d3";

export class Squares {
  /** The square of each cell. */
  #layout = SQUARES;

  /**
   * @param {HTMLElement} grid
   * @param {(square: Move) => void} onPick
   */
  constructor(grid, onPick) {
    this.cells = SQUARES.map((square, index) => html("div", {
      role: "gridcell",
      tabindex: square === FIRST_IN_FOCUS ? 0 : -1,
      "data-square": square,
      "aria-label": square,
      click: () => onPick(this.#layout[index]),
    }));
    for (let first = 0; first < SQUARES.length; first += 8) grid.append(html("div", { role: "row" }, ...this.cells.slice(first, first + 8)));
    // After a click the arrow keys should go on stepping through the game, so it gives no focus.
    grid.addEventListener("mousedown", (event) => {
      event.preventDefault();
      if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    });
    grid.addEventListener("keydown", (event) => {
      const index = this.cells.findIndex((cell) => cell === event.target);
      const arrow = event.altKey ? undefined : ARROWS[event.key];
      if (arrow) this.#moveFocus(index, arrow);
      else if (event.key === "Enter" || event.key === " ") onPick(this.#layout[index]);
      else return;
      event.preventDefault();
    });
  }

  /**
   * @param {Board} board
   * @param {(square: Move) => string | undefined} offer What is said of a square that can be picked.
   * @param {Move[]} [layout] The squares as they lie on the screen, row by row.
   */
  label(board, offer, layout = SQUARES) {
    this.#layout = layout;
    this.cells.forEach((cell, index) => {
      const square = (cell.dataset.square = layout[index]);
      const [content, offered] = [board[SQUARES.indexOf(square)], offer(square)];
      const disc = content === "-" ? "empty" : COLOURS[/** @type {Side} */ (content)];
      cell.setAttribute("aria-label", [square, disc, offered].filter(Boolean).join(", "));
      cell.setAttribute("aria-disabled", String(offered === undefined));
    });
  }

  /**
   * @param {number} from
   * @param {[number, number]} arrow
   */
  #moveFocus(from, [across, down]) {
    const [column, row] = [(from % 8) + across, (from >> 3) + down].map((place) => Math.max(0, Math.min(place, 7)));
    this.cells.forEach((cell, index) => (cell.tabIndex = index === 8 * row + column ? 0 : -1));
    this.cells[8 * row + column].focus();
  }
}
