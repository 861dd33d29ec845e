// The ways out for a game: copied, downloaded, or as a link.

/** @import { Format } from "./messages.d.ts" */
/** @import { Session } from "./session.js" */
import { backend } from "./backend.js";
import { onOpening } from "./dialogs.js";
import { complain } from "./notices.js";
import { linkTo } from "./opening.js";
import { byId, html } from "./shared/dom.js";

/** @type {Record<Format, string>} */
const EXTENSIONS = { sgf: "sgf", pgn: "pgn", ggf: "ggf", obf: "obf", transcript: "txt", board: "txt", diagram: "txt" };

/** @param {HTMLInputElement | HTMLTextAreaElement} field */
async function copy(field) {
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
    byId("copied").textContent = "Copied";
  } catch {
    complain("The browser lets this page copy nothing. The text is selected for you to copy.");
  }
}

/** @param {Session} session */
export function connectSharing(session) {
  const [picker, text, link] = [byId("format", HTMLSelectElement), byId("exported", HTMLTextAreaElement), byId("link", HTMLInputElement)];
  const format = () => /** @type {Format} */ (picker.value);
  const showText = async () => {
    const wanted = format();
    text.value = byId("copied").textContent = byId("left-out").textContent = "";
    const written = await session.write(wanted);
    if (wanted !== format()) return;
    text.value = written.text;
    byId("left-out").textContent = written.warning;
  };

  onOpening("share-dialog", () => {
    link.value = linkTo(session.view?.line || (session.view?.position ?? ""));
    return showText();
  });
  byId("link-note").hidden = backend.isPublic;
  picker.addEventListener("change", () => showText().catch(complain));
  byId("copy").addEventListener("click", () => copy(text));
  byId("copy-link").addEventListener("click", () => copy(link));
  byId("download").addEventListener("click", () => {
    const href = URL.createObjectURL(new Blob([text.value]));
    html("a", { href, download: `game.${EXTENSIONS[format()]}` }).click();
    URL.revokeObjectURL(href);
  });
}
