// The ways out for a game: copied, downloaded, or as a link.

/** @import { Format } from "./messages.d.ts" */
/** @import { Session } from "./session.js" */
import { backend } from "./backend.js";
import { onOpening } from "./dialogs.js";
import { complain } from "./notices.js";
import { linkTo } from "./opening.js";
import { byId, html } from "./shared/dom.js";

/** @type {Record<Format, string>} */
const EXTENSIONS = {
  sgf: "sgf", pgn: "pgn", ggf: "ggf", obf: "obf", transcript: "txt", board: "txt", diagram: "txt",
  reviewed_sgf: "sgf", reviewed_pgn: "pgn", picture: "svg", numbered_picture: "svg",
};
/** How long the contents of a download stay available to the browser. */
const DOWNLOAD_MILLISECONDS = 60_000;

/**
 * @param {string} name
 * @param {BlobPart} contents
 */
export function download(name, contents) {
  const href = URL.createObjectURL(new Blob([contents]));
  html("a", { href, download: name }).click();
  // Safari reads the file only once the user has agreed to the download.
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MILLISECONDS);
}

/** @param {HTMLInputElement | HTMLTextAreaElement} field */
async function copy(field) {
  field.select();
  byId("copied").textContent = "";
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
  /** Until there is a text, there is nothing to copy or to download. */
  const offer = (/** @type {string} */ written) => {
    text.value = written;
    for (const id of ["copy", "download"]) byId(id, HTMLButtonElement).disabled = !written;
  };
  const showText = async () => {
    const wanted = format();
    offer("");
    for (const line of byId("share-dialog").querySelectorAll("#copied, #left-out, .error")) line.textContent = "";
    const written = await session.write(wanted);
    if (wanted !== format()) return;
    offer(written.text);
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
  byId("download").addEventListener("click", () => download(`game.${EXTENSIONS[format()]}`, text.value));
}
