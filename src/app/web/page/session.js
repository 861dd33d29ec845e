// The game on the board. Every change goes through here, one at a time and in order, and is kept
// before it is shown. Each game is an entry in the browser's history, so Back leads to the one before.

/** @import { Command, Format, Hints, Opened, Replies, Request, View } from "./messages.d.ts" */
/** @import { Kept, KeptFile } from "./library.js" */
import { backend } from "./backend.js";
import { findFile, findGame, keepFile, keepGame, latestGame, newId } from "./library.js";
import { clearNotices, messageOf, notify } from "./notices.js";

/** As in `src/study`. Checked here too, so that a huge file is not even read. */
const MAX_REQUEST_BYTES = 16 << 20;
/** @type {Hints} */
export const NO_HINTS = { side: null, encoding: null };

/**
 * @template {Request} R
 * @param {R} request
 * @param {Blob | string} [attachment]
 * @returns {Promise<Replies[R["type"]]>}
 */
async function ask(request, attachment = "") {
  const body = new Blob([JSON.stringify(request), "\n", attachment]);
  if (body.size > MAX_REQUEST_BYTES) throw new Error(`it is longer than the limit of ${MAX_REQUEST_BYTES >> 20} MB`);
  const reply = await backend.answer(body);
  if (reply.type === "error") throw new Error(reply.message);
  return /** @type {Replies[R["type"]]} */ (reply);
}

/** @type {(error: unknown) => undefined} The board works without storage, but says so. */
const noteUnkept = (error) => void notify(`This browser cannot keep your games, so use Share to save them: ${messageOf(error)}`);

/** @type {(saved: string | null) => Kept} */
const newGame = (saved) => ({ id: newId(), title: "", saved, touched: 0, origin: null });

export class Session {
  game = newGame(null);
  /** @type {View | undefined} */
  view;
  /** @type {KeptFile | undefined} The file that the game is from, if that has several. */
  file;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /** @param {(view: View) => void} onView */
  constructor(onView) {
    this.onView = onView;
  }

  /**
   * A function makes its command from the view that the earlier commands leave.
   * @param {Command | ((view: View) => Command | undefined)} wish
   */
  send(wish) {
    return this.#inTurn(async () => {
      const command = typeof wish === "function" ? this.view && wish(this.view) : wish;
      if (!command) return;
      await this.#show(await ask({ type: "edit", saved: this.game.saved, command }));
    });
  }

  /**
   * Makes a new game of what a command does to this one.
   * @param {Command} command
   */
  branchOff(command) {
    return this.#inTurn(() => this.#enter(newGame(this.game.saved), "push", command));
  }

  /**
   * @param {File[] | string} source
   * @param {Hints} hints
   * @param {"push" | "replace"} [entry]
   */
  open(source, hints, entry = "push") {
    return this.#inTurn(async () => {
      const pasted = typeof source === "string";
      const name = pasted ? "the text" : source.length > 1 ? `the ${source.length} files` : source[0].name;
      const files = pasted ? [] : source.map((file) => ({ name: file.name, bytes: file.size }));
      const opened = await ask({ type: "open", pasted, files, ...hints }, pasted ? source : new Blob(source)).catch((error) => {
        throw new Error(`Cannot open ${name}: ${messageOf(error)}`);
      });
      await this.#enterOpened(name, opened, entry);
    });
  }

  /** @param {string} id */
  reopen(id) {
    return this.#inTurn(async () => {
      const game = await findGame(id);
      if (game) await this.#enter(game, "push");
    });
  }

  /** @param {(index: number) => number} choose From this game's place in its file to another's. */
  pick(choose) {
    return this.#inTurn(async () => {
      const index = choose(this.game.origin?.index ?? 0);
      if (this.file?.games[index]) await this.#enter(await this.#gameOf(this.file, index), "push");
    });
  }

  /** Shows the game of this history entry, or else the command line's, or else the latest. */
  restore() {
    return this.#inTurn(async () => {
      const id = history.state?.game;
      const known = id && (await findGame(id).catch(noteUnkept));
      const first = id ? null : await backend.first();
      if (first) return this.#enterOpened(...first, "replace");
      const latest = known || (await latestGame().catch(noteUnkept));
      await this.#enter(latest ?? newGame(null), "replace");
    });
  }

  /** The view of the usual start, which leaves the game as it is. */
  start() {
    return ask({ type: "edit", saved: null, command: { type: "show" } });
  }

  /** @param {Format} format */
  async write(format) {
    if (!this.view) return { text: "", warning: null };
    // The view has the SGF, so that a game can be saved even after the engine has gone.
    if (format === "sgf" && this.view.sgf) return this.view.sgf;
    return ask({ type: "export", saved: this.view.saved, format });
  }

  /** @type {(work: () => Promise<void>) => Promise<void>} */
  #inTurn(work) {
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => {});
    return done;
  }

  /**
   * @param {string} name
   * @param {Opened} opened
   * @param {"push" | "replace"} entry
   */
  async #enterOpened(name, { games, notices }, entry) {
    if (games.length > 1) {
      this.file = { id: newId(), games };
      await keepFile(this.file).catch(noteUnkept);
      await this.#enter(await this.#gameOf(this.file, 0), entry);
    } else {
      await this.#enter(newGame(games[0].saved), entry);
    }
    if (notices.length > 0) notify(`In ${name}: ${notices.join("; ")}`);
  }

  /** @type {(file: KeptFile, index: number) => Promise<Kept>} With any work that was done on it. */
  async #gameOf(file, index) {
    const id = `${file.id}/${index}`;
    const kept = await findGame(id).catch(noteUnkept);
    return kept ?? { ...newGame(file.games[index].saved), id, origin: { file: file.id, index } };
  }

  /**
   * @param {Kept} game
   * @param {"push" | "replace"} entry
   * @param {Command} [command]
   */
  async #enter(game, entry, command = { type: "show" }) {
    const view = await ask({ type: "edit", saved: game.saved, command });
    if (game.origin?.file !== this.file?.id) {
      this.file = game.origin ? await findFile(game.origin.file).catch(noteUnkept) : undefined;
    }
    this.game = game;
    history[entry === "push" ? "pushState" : "replaceState"]({ ...history.state, game: game.id }, "", location.pathname);
    clearNotices();
    await this.#show(view);
  }

  /** @param {View} view */
  async #show(view) {
    const game = { ...this.game, title: view.title, saved: view.saved, touched: Date.now() };
    game.id = (await keepGame(game, this.game.saved).catch(noteUnkept)) ?? game.id;
    if (game.id !== this.game.id) history.replaceState({ ...history.state, game: game.id }, "");
    [this.game, this.view] = [game, view];
    this.onView(view);
  }
}
