// The library as the user sees it: the list of games in the Open dialog, and the warning that
// changes are not saved.

/** @import { Listing, Shelf, ShelfEntry } from "./messages.d.ts" */
/** @import { Session } from "./session.js" */
import { backend } from "./backend.js";
import { closeDialogs, onOpening } from "./dialogs.js";
import { isEdited } from "./keeper.js";
import { complain, pin, unpin } from "./notices.js";
import { byId, html } from "./shared/dom.js";
import { download } from "./sharing.js";

/** The list draws this many more games at a time, so that thousands cost no more than these. */
const GAMES_AT_ONCE = 50;
const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });

/** @type {(text: string) => string} A search ignores case and accents. */
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** @type {(count: number) => string} */
const games = (count) => `${count.toLocaleString("en")} ${count === 1 ? "game" : "games"}`;

/** The SGF of the games that the library has failed to take. */
const unsavedSgf = (/** @type {Session} */ { keeper }) => [...keeper.unsaved.values()].map(({ view }) => view.stored.sgf);

class GameList {
  /** @type {Shelf} */
  shelf = "games";
  /** @type {(ShelfEntry & { words: string })[]} The latest first. */
  #entries = [];
  #limit = GAMES_AT_ONCE;
  #search = byId("library-search", HTMLInputElement);

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    this.#search.addEventListener("input", () => this.#draw(GAMES_AT_ONCE));
  }

  /** @param {Shelf} shelf */
  async show(shelf) {
    this.shelf = shelf;
    this.#entries = [];
    byId("library").replaceChildren();
    byId("library-count").textContent = "";
    byId("library-title").textContent = shelf === "games" ? "Your games" : "Deleted games";
    byId("switch-shelf").textContent = shelf === "games" ? "Deleted" : "Your games";
    byId("download-all").hidden = shelf !== "games";
    byId("empty-deleted").hidden = shelf === "games";
    const listing = await backend.library.list(shelf);
    if (shelf !== this.shelf) return;
    // The names that outflank gives to files have a date and an id, which would match any number.
    const wordsOf = (/** @type {ShelfEntry} */ { id, title, file }) => folded(file?.includes(id) ? title : `${title} ${file ?? ""}`);
    this.#entries = listing.entries.map((entry) => ({ ...entry, words: wordsOf(entry) })).sort((one, other) => other.touched - one.touched);
    this.#draw(GAMES_AT_ONCE);
    byId("library-place").textContent = await placeOf(listing);
  }

  /** @param {number} limit */
  #draw(limit) {
    const words = folded(this.#search.value).split(/\s+/);
    const found = this.#entries.filter((entry) => words.every((word) => entry.words.includes(word)));
    const rows = found.slice(0, (this.#limit = limit)).map((entry) => this.#row(entry));
    const more = () => {
      const shown = this.#limit;
      this.#draw(shown + GAMES_AT_ONCE);
      byId("library").children[shown].querySelector("button")?.focus();
    };
    if (found.length > limit) rows.push(html("li", {}, html("button", { click: more, class: "more" }, "Show more")));
    byId("library").replaceChildren(...rows);
    const all = games(this.#entries.length);
    byId("library-count").textContent = found.length < this.#entries.length ? `${found.length.toLocaleString("en")} of ${all}` : all;
  }

  /**
   * A game that is deleted or restored keeps its row, so that a second tap undoes the first and
   * never hits the next game.
   * @param {ShelfEntry & { isMoved?: boolean }} entry
   */
  #row(entry) {
    const { title, touched, file, problem } = entry;
    const [shelf, other] = /** @type {Shelf[]} */ (this.shelf === "games" ? ["games", "deleted"] : ["deleted", "games"]);
    const detail = html("small", {});
    const reopen = () => this.session.reopen(entry.id).then(closeDialogs, complain);
    const opener = html("button", { click: reopen, title: file ?? title }, html("bdi", {}, title), detail);
    const mover = html("button", { click: () => move().catch(complain) });
    const label = () => {
      const isDeleted = (entry.isMoved ? other : shelf) === "deleted";
      const note = problem ? `Cannot be read: ${problem}` : DAY.format(touched);
      detail.textContent = entry.isMoved ? (isDeleted ? "Deleted" : "Restored") : note;
      opener.disabled = isDeleted || problem !== null;
      mover.textContent = entry.isMoved ? "Undo" : isDeleted ? "Restore" : "Delete";
      mover.ariaLabel = `${mover.textContent}: ${title}`;
      mover.disabled = !isDeleted && entry.id === this.session.game.id;
    };
    let isMoving = false;
    const move = async () => {
      if (isMoving) return;
      isMoving = true;
      entry.id = await backend.library.move(entry.id, entry.isMoved ? shelf : other).finally(() => (isMoving = false));
      entry.isMoved = !entry.isMoved;
      label();
    };
    label();
    return html("li", {}, opener, mover);
  }
}

/** @param {Listing} listing */
async function placeOf({ folder }) {
  if (folder !== null) return `They are SGF files in ${folder}`;
  const isSafe = await navigator.storage?.persisted?.();
  return `They are kept in this browser, ${isSafe ? "until you clear the site's data" : "which may clear them when it needs the room"}.`;
}

/** @param {Session} session */
async function downloadAll(session) {
  const sgf = [await backend.library.all(), ...unsavedSgf(session)].join("");
  if (!sgf) throw new Error("There is no game to download.");
  download("outflank-games.sgf", sgf);
  const unread = (await backend.library.list("games")).entries.filter(({ problem }) => problem);
  if (unread.length > 0) throw new Error(`The download lacks what cannot be read in ${unread.map(({ file }) => file).join(", ")}.`);
}

/**
 * The download needs neither the library nor the engine.
 * @param {Session} session
 */
function warnOfUnsaved(session) {
  const { keeper } = session;
  const rescue = () => download("outflank-unsaved.sgf", [...new Set([session.view?.stored.sgf, ...unsavedSgf(session)])].join(""));
  const parts = [
    html("strong", {}, "Not saved"),
    html("button", { click: () => session.refresh().catch(complain) }, "Save again"),
    html("button", { click: rescue, class: "primary" }, "Download"),
  ];
  keeper.onChange = () => {
    const hasGame = session.view || keeper.unsaved.size > 0;
    if (keeper.trouble === null || !hasGame) unpin("unsaved");
    else pin("unsaved", keeper.trouble, ...parts);
  };
  addEventListener("beforeunload", (event) => {
    if ([...keeper.unsaved.values()].some(({ game, view }) => isEdited(game, view))) event.preventDefault();
  });
}

/** @param {Session} session */
export function connectLibrary(session) {
  const list = new GameList(session);
  /** @type {(id: string, action: () => Promise<unknown>) => void} */
  const onClick = (id, action) => byId(id).addEventListener("click", () => action().catch(complain));
  onOpening("open-dialog", () => list.show("games"));
  onClick("switch-shelf", () => list.show(list.shelf === "games" ? "deleted" : "games"));
  onClick("download-all", () => downloadAll(session));
  onClick("empty-deleted", async () => {
    if (!confirm("Remove all deleted games for good?")) return;
    await backend.library.emptyDeleted();
    await list.show("deleted");
  });
  warnOfUnsaved(session);
  // Whoever has changed the game elsewhere has had to leave this window for it.
  addEventListener("focus", () => session.refresh().catch(complain));
}
