// The dialog for a new board, which can be set up by hand. That board is a game of its own, with its
// own undo and redo, and it is there again when the dialog is next opened.

/** @import { Command, View } from "./messages.d.ts" */
/** @import { Session } from "./session.js" */
import { onOpening, onSubmit } from "./dialogs.js";
import { complain } from "./notices.js";
import { NO_HINTS, edit } from "./session.js";
import { SQUARES, drawBoard } from "./shared/board.js";
import { byId, undoKey } from "./shared/dom.js";
import { Squares } from "./squares.js";

const EMPTY = "-".repeat(SQUARES.length);
const STORAGE_KEY = "outflank-set-up";

/** @type {(position: string) => Command} */
const setUp = (position) => ({ type: "set_up", position });

/** Where the browser allows no storage, the board lasts only as long as the page. */
async function keptDraft() {
  try {
    return await edit(localStorage.getItem(STORAGE_KEY));
  } catch {
    return edit(null);
  }
}

/** @param {Session} session */
export function connectSetup(session) {
  const form = byId("setup-form", HTMLFormElement);
  /** @type {(name: string) => RadioNodeList} */
  const choice = (name) => /** @type {RadioNodeList} */ (form.elements.namedItem(name));
  /** @type {View | undefined} */
  let draft;
  /** @type {Promise<unknown>} */
  let queue = Promise.resolve();

  /** @param {(draft: View) => Command | Promise<Command>} wish It gets the board that earlier changes leave. */
  function change(wish) {
    queue = queue.then(async () => {
      draft ??= await keptDraft();
      draft = await edit(draft.saved, await wish(draft));
      choice("side").value = draft.side;
      drawBoard(byId("setup-board"), draft.board, []);
      squares.label(draft.board, () => "");
      byId("setup-undo", HTMLButtonElement).disabled = !draft.can_undo;
      byId("setup-redo", HTMLButtonElement).disabled = !draft.can_redo;
      localStorage.setItem(STORAGE_KEY, draft.saved);
    }).catch(complain);
  }
  // A second touch with the same brush empties the square.
  const squares = new Squares(byId("setup-squares"), (square) => {
    const [index, brush] = [SQUARES.indexOf(square), choice("brush").value];
    change(({ board, side }) => setUp(`${board.slice(0, index)}${board[index] === brush ? "-" : brush}${board.slice(index + 1)} ${side}`));
  });
  const fillWithStart = () => change(async () => setUp((await edit(null)).position));

  const buttons = {
    start: fillWithStart,
    here: () => change((draft) => setUp((session.view ?? draft).position)),
    empty: () => change(({ side }) => setUp(`${EMPTY} ${side}`)),
    undo: () => change(() => ({ type: "undo" })),
    redo: () => change(() => ({ type: "redo" })),
  };
  for (const [name, action] of Object.entries(buttons)) byId(`setup-${name}`).addEventListener("click", action);
  document.addEventListener("keydown", (event) => {
    const name = undoKey(event);
    if (name && byId("new-dialog", HTMLDialogElement).open) buttons[name]();
  });
  byId("setup-side").addEventListener("change", () => {
    const side = choice("side").value;
    change(({ board }) => setUp(`${board} ${side}`));
  });
  onOpening("new-dialog", () => change(() => ({ type: "show" })));
  onSubmit(form, async () => {
    await queue;
    await session.open((draft ?? (await keptDraft())).position, NO_HINTS);
    // The board is a game now, so the next new one begins from the start.
    fillWithStart();
  });
}
