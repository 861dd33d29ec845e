// The buttons and the keys.

/** @import { Beginning, Command, Side, Step, View } from "./messages.d.ts" */
/** @import { Session } from "./session.js" */
/** @import { Act } from "./view.js" */
import { offers } from "./activity.js";
import { onSubmit, openDialog } from "./dialogs.js";
import { complain, notify } from "./notices.js";
import { SQUARES } from "./shared/board.js";
import { byId, html, isShortcut } from "./shared/dom.js";
import { playIfLegal } from "./view.js";

/** @param {Session} session */
function connectChallenge(session) {
  const form = byId("play-form", HTMLFormElement);
  onSubmit(form, () => {
    const choices = new FormData(form);
    return session.branchOff({
      type: "challenge",
      person: /** @type {Side} */ (choices.get("person")),
      level: String(choices.get("level")),
      from: /** @type {Beginning} */ (choices.get("from")),
      seed: crypto.getRandomValues(new Uint32Array(1))[0],
    });
  });
}

/**
 * @param {Session} session
 * @param {Act} act
 */
export function connectControls(session, act) {
  /** @type {(to: Step) => () => void} */
  const step = (to) => () => act({ type: "step", to });
  /** @type {(id: keyof ReturnType<typeof offers>, command: Command) => (view: View) => Command | undefined} */
  const ifOffered = (id, command) => (view) => (offers(view)[id] ? command : undefined);
  const undo = () => act({ type: "undo" });

  /** @type {Record<string, () => void>} */
  const buttons = {
    first: step("start"),
    previous: step("back"),
    next: step("forward"),
    last: step("end"),
    pass: () => act(playIfLegal("pass")),
    review: () => act(ifOffered("review", { type: "review" })),
    mistake: () => act(ifOffered("mistake", { type: "step", to: "next_mistake" })),
    retry: () => act(ifOffered("retry", { type: "retry" })),
    "take-back": () => act(ifOffered("take-back", { type: "take_back" })),
    leave: () => act({ type: "analyse" }),
    promote: () => act(ifOffered("promote", { type: "promote" })),
    delete: () => act((view) => {
      if (!offers(view).delete) return undefined;
      notify(`Deleted ${view.last?.move} and all after it.`, html("button", { click: undo }, "Undo"));
      return { type: "delete" };
    }),
  };
  /** @type {Record<string, (() => void) | undefined>} */
  const keys = {
    home: buttons.first,
    arrowleft: buttons.previous,
    arrowright: buttons.next,
    end: buttons.last,
    arrowup: step("previous_line"),
    arrowdown: step("next_line"),
    u: buttons.promote,
    delete: buttons.delete,
    backspace: buttons.delete,
    z: undo,
    y: () => act({ type: "redo" }),
    r: buttons.review,
    m: buttons.mistake,
    t: buttons.retry,
    s: () => byId("show-scores").click(),
    p: () => session.pick((index) => index - 1).catch(complain),
    n: () => session.pick((index) => index + 1).catch(complain),
    "?": () => openDialog("help-dialog"),
  };

  for (const [id, action] of Object.entries(buttons)) byId(id).addEventListener("click", action);
  let lastKey = "";
  document.addEventListener("keydown", (event) => {
    if (!isShortcut(event) || document.querySelector("dialog[open]")) return;
    const [key, square] = [event.key.toLowerCase(), lastKey + event.key];
    // Some keyboards need Shift for a digit.
    if (key !== "shift") lastKey = key;
    const action = SQUARES.includes(square) ? () => act(playIfLegal(square)) : keys[key];
    if (!action) return;
    event.preventDefault();
    action();
  });
  const games = byId("games", HTMLSelectElement);
  games.addEventListener("change", () => {
    const picked = games.selectedIndex;
    session.pick(() => picked).catch(complain);
  });
  connectChallenge(session);
}
