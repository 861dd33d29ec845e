// The buttons and the keys.

/** @import { Beginning, Command, Side } from "./messages.d.ts" */
/** @import { Session } from "./session.js" */
/** @import { Act } from "./view.js" */
import { offers } from "./activity.js";
import { onSubmit, openDialog } from "./dialogs.js";
import { complain } from "./notices.js";
import { connectPicture } from "./picture.js";
import { SQUARES } from "./shared/board.js";
import { byId, connectPicker, isShortcut, undoKey } from "./shared/dom.js";
import { playIfLegal } from "./view.js";

/** @type {Record<string, Command>} The command of each button, by its id. */
const COMMANDS = {
  first: { type: "step", to: "start" },
  previous: { type: "step", to: "back" },
  next: { type: "step", to: "forward" },
  last: { type: "step", to: "end" },
  pass: { type: "play", move: "pass" },
  leave: { type: "analyse" },
  review: { type: "review" },
  mistake: { type: "step", to: "next_mistake" },
  mistakes: { type: "try_mistakes" },
  retry: { type: "retry" },
  answer: { type: "show_answer" },
  hint: { type: "hint" },
  "take-back": { type: "take_back" },
  turn: { type: "turn" },
  mirror: { type: "mirror" },
  promote: { type: "promote" },
  delete: { type: "delete" },
  undo: { type: "undo" },
  redo: { type: "redo" },
};

/** @param {Session} session */
function connectChallenge(session) {
  const form = byId("play-form", HTMLFormElement);
  onSubmit(form, () => {
    const choices = new FormData(form);
    return session.branchOff({
      type: "challenge",
      person: /** @type {Side} */ (choices.get("person")),
      level: String(Number(choices.get("level"))),
      from: /** @type {Beginning} */ (choices.get("from")),
      seed: crypto.getRandomValues(new Uint32Array(1))[0],
      minutes: Number(choices.get("minutes")) || undefined,
    });
  });
}

/**
 * @param {Session} session
 * @param {Act} act
 */
export function connectControls(session, act) {
  /** @type {(id: string) => () => void} */
  const press = (id) => () => act((view) => (offers(view)[id] ? COMMANDS[id] : undefined));
  /** @type {Record<string, (() => void) | undefined>} The letters a to h begin the name of a square. */
  const keys = {
    home: press("first"),
    arrowleft: press("previous"),
    backspace: press("previous"),
    arrowright: press("next"),
    end: press("last"),
    arrowup: () => act({ type: "step", to: "previous_line" }),
    arrowdown: () => act({ type: "step", to: "next_line" }),
    u: press("promote"),
    delete: press("delete"),
    z: press("undo"),
    y: press("redo"),
    o: press("turn"),
    v: press("mirror"),
    r: press("review"),
    m: press("mistake"),
    t: press("retry"),
    w: press("answer"),
    i: press("hint"),
    s: () => byId("show-scores").click(),
    x: () => byId("explore").click(),
    p: () => session.pick((index) => index - 1).catch(complain),
    n: () => session.pick((index) => index + 1).catch(complain),
    "?": () => openDialog("help-dialog"),
  };

  // The first click of two may have closed a dialog or a notice that lay over a button.
  /** @type {EventTarget | null} */
  let lastClicked = null;
  document.addEventListener("click", ({ target }) => (lastClicked = target));
  for (const id of Object.keys(COMMANDS)) {
    byId(id).addEventListener("click", ({ detail, target }) => (detail < 2 || target === lastClicked) && press(id)());
  }
  let lastKey = "";
  document.addEventListener("keydown", (event) => {
    if (document.querySelector("dialog[open]")) return;
    const undoing = undoKey(event);
    if (undoing) press(undoing)();
    // A held key must not delete move after move.
    if (!isShortcut(event) || (event.repeat && event.key === "Delete")) return;
    const [key, square] = [event.key.toLowerCase(), lastKey + event.key];
    // Some keyboards need Shift for a digit.
    if (key !== "shift") lastKey = key;
    const action = SQUARES.includes(square) ? () => act(playIfLegal(square)) : keys[key];
    if (!action) return;
    event.preventDefault();
    action();
  });
  connectPicker(byId("games", HTMLSelectElement), (picked) => session.pick(() => picked).catch(complain));
  connectChallenge(session);
  connectPicture(session);
}
