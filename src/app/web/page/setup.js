// The dialog for a new board, which can be set up by hand.

/** @import { Side } from "./messages.d.ts" */
/** @import { Session } from "./session.js" */
import { onOpening, onSubmit } from "./dialogs.js";
import { NO_HINTS } from "./session.js";
import { SQUARES, drawBoard } from "./shared/board.js";
import { byId } from "./shared/dom.js";
import { Squares } from "./squares.js";

const EMPTY = "-".repeat(SQUARES.length);

/** @param {Session} session */
export function connectSetup(session) {
  const form = byId("setup-form", HTMLFormElement);
  /** @type {(name: string) => RadioNodeList} */
  const choice = (name) => /** @type {RadioNodeList} */ (form.elements.namedItem(name));
  let board = EMPTY;

  /** @type {(position: { board: string, side?: Side }) => void} */
  const show = (position) => {
    board = position.board;
    if (position.side) choice("side").value = position.side;
    drawBoard(byId("setup-board"), board, []);
    squares.label(board, () => "");
  };
  // A second touch with the same brush empties the square.
  const squares = new Squares(byId("setup-squares"), (square) => {
    const [index, brush] = [SQUARES.indexOf(square), choice("brush").value];
    show({ board: board.slice(0, index) + (board[index] === brush ? "-" : brush) + board.slice(index + 1) });
  });
  const showStart = async () => show(await session.start());

  onOpening("new-dialog", showStart);
  byId("setup-start").addEventListener("click", showStart);
  byId("setup-here").addEventListener("click", () => session.view && show(session.view));
  byId("setup-empty").addEventListener("click", () => show({ board: EMPTY }));
  onSubmit(form, () => session.open(`${board} ${choice("side").value}`, NO_HINTS));
}
