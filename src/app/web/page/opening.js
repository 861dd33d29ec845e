// The ways in for a game: pasted, dropped, chosen as a file, or as a link.

/** @import { Hints, Side } from "./messages.d.ts" */
/** @import { Session } from "./session.js" */
import { closeDialogs, onOpening, onSubmit } from "./dialogs.js";
import { complain } from "./notices.js";
import { NO_HINTS } from "./session.js";
import { byId } from "./shared/dom.js";

/** A longer text is opened at once, since a text field takes seconds to lay it out. */
const MAX_TYPED_LENGTH = 20_000;

/** @type {(line: string) => string} */
export const linkTo = (line) => new URL(`#${new URLSearchParams({ moves: line })}`, location.href).href;

/** @type {(address: string) => string | null} */
function movesIn(address) {
  const hash = address.trim().match(/^https?:\S*?#(\S*)$/)?.[1];
  return new URLSearchParams(hash).get("moves");
}

/** @returns {Hints} */
function hints() {
  if (!byId("open-dialog", HTMLDialogElement).open) return NO_HINTS;
  const side = /** @type {Side | ""} */ (byId("hint-side", HTMLSelectElement).value);
  return { side: side || null, encoding: byId("hint-encoding", HTMLInputElement).value.trim() || null };
}

/**
 * Shows what the address names, or else what its entry in the history does.
 * @param {Session} session
 */
export async function followAddress(session) {
  const moves = movesIn(location.href);
  if (moves === null) return session.restore();
  await session.open(moves, NO_HINTS, "replace").catch(async (error) => {
    await session.restore();
    complain(error);
  });
}

/** @param {Session} session */
export function connectOpening(session) {
  const form = byId("open-form", HTMLFormElement);
  /** @param {File[] | string} source */
  const open = (source) => session.open((typeof source === "string" && movesIn(source)) || source, hints());
  /** @type {(event: Event, data: DataTransfer | null) => void} */
  const receive = (event, data) => {
    const text = data?.getData("text/plain");
    // Word processors and spreadsheets copy a picture of a text along with it.
    const files = [...(data?.files ?? [])].filter((file) => !(text && file.type.startsWith("image/")));
    const source = files.length > 0 ? files : text;
    if (!source) return;
    const field = event.target instanceof Element && event.target.closest("textarea, input:not([type])");
    const isForTheField = field && typeof source === "string" && (field.id !== "pasted" || source.length <= MAX_TYPED_LENGTH);
    if (isForTheField) return;
    event.preventDefault();
    open(source).then(closeDialogs, complain);
  };
  document.addEventListener("paste", (event) => receive(event, event.clipboardData));
  document.addEventListener("drop", (event) => receive(event, event.dataTransfer));
  document.addEventListener("dragover", (event) => event.preventDefault());

  const [chooser, pasted] = [byId("file", HTMLInputElement), byId("pasted", HTMLTextAreaElement)];
  byId("choose-file").addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", () => {
    if (chooser.files?.length) open([...chooser.files]).then(closeDialogs, complain);
    chooser.value = "";
  });
  onSubmit(form, () => open(pasted.value));
  // The side and the encoding are true of one text or file, and would spoil the next.
  byId("open-dialog").addEventListener("close", () => {
    byId("hint-side", HTMLSelectElement).value = byId("hint-encoding", HTMLInputElement).value = "";
  });
  onOpening("open-dialog", () => pasted.select());
  addEventListener("popstate", () => followAddress(session).then(closeDialogs, complain));
}
