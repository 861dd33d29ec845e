// The game on the board. Every change goes through here, one at a time and in order, and is kept
// before it is shown. Each game is an entry in the browser's history, so Back leads to the one before.

/** @import { Attached, Command, Format, Hints, KeptFile, NodeId, Opened, Origin, Replies, Request, View } from "./messages.d.ts" */
/** @import { Entry } from "./history.js" */
/** @import { Game, Outcome } from "./keeper.js" */
import { backend } from "./backend.js";
import { remember, remembered } from "./history.js";
import { Keeper, newId, nextId } from "./keeper.js";
import { clearNotices, complain, messageOf, notify } from "./notices.js";
import { html } from "./shared/dom.js";

/** As in `src/study`. Checked here too, so that a huge file is not even read. */
const MAX_REQUEST_BYTES = 16 << 20;
/** @type {Hints} */
export const NO_HINTS = { side: null, encoding: null };
/** @type {Command} */
const SHOW = { type: "show" };
const CHANGED_ELSEWHERE = "Another tab or program has changed this game";

/** @typedef {"file" | "text" | "link"} Source How a game has been opened. */

/** The failure of a request that got no reply at all, as when the server has ended. */
class Outage extends Error {}

/**
 * @template {Request} R
 * @param {R} request
 * @param {Blob | string} [attachment]
 * @returns {Promise<Replies[R["type"]]>}
 */
export async function ask(request, attachment = "") {
  const body = new Blob([JSON.stringify(request), "\n", attachment]);
  if (body.size > MAX_REQUEST_BYTES) throw new Error(`it is longer than the limit of ${MAX_REQUEST_BYTES >> 20} MB`);
  const reply = await backend.answer(body).catch((error) => {
    throw new Outage(messageOf(error));
  });
  if (reply.type === "error") throw new Error(reply.message);
  return /** @type {Replies[R["type"]]} */ (reply);
}

/** @type {(files: File[]) => Attached[]} What a request says of the files that follow it. */
export const attached = (files) => files.map(({ name, size }) => ({ name, bytes: size }));

/** @type {(saved: string | null, command?: Command) => Promise<View>} */
export const edit = (saved, command = SHOW) => ask({ type: "edit", saved, command });

/** @type {(saved: string | null) => Game} */
const newGame = (saved) => ({ id: newId(), saved, origin: null, revision: null, fingerprint: null });

/** @type {(label: string, action: () => Promise<unknown>) => HTMLElement} */
const button = (label, action) => html("button", { click: () => void action().catch(complain) }, label);

/** @type {(error: unknown) => null} The board works without its library, but says so. */
function noteUnread(error) {
  notify(`Cannot read your games: ${messageOf(error)}`);
  return null;
}

export class Session {
  game = newGame(null);
  /** @type {View | undefined} */
  view;
  /** @type {KeptFile | undefined} The file that the game is from, if that has several. */
  file;
  keeper = new Keeper();
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** How often the board has changed to what was done elsewhere. */
  #surprises = 0;

  /** @param {(view: View) => void} onView */
  constructor(onView) {
    this.onView = onView;
  }

  /**
   * A function makes its command from the view that the earlier commands leave.
   * @param {Command | ((view: View) => Command | undefined)} wish
   */
  send(wish) {
    const surprises = this.#surprises;
    return this.#inTurn(async () => {
      const command = typeof wish === "function" ? this.view && wish(this.view) : wish;
      if (!command) return;
      // The user meant it for a board that is no longer there. A finding suits any board.
      if (surprises !== this.#surprises && command.type !== "learn") throw new Error(`${CHANGED_ELSEWHERE}, so your last step was not made.`);
      await this.#carryOut(this.game, command);
    });
  }

  /**
   * Lets nothing happen on the board until some other work is done.
   * @template T
   * @param {Promise<T>} work
   */
  holdUntil(work) {
    this.#inTurn(async () => void (await work));
    return work;
  }

  /** Saves what is unsaved, and shows what another tab or program has done to the game. */
  refresh() {
    return this.#inTurn(async () => this.view && this.#carryOut(this.game, SHOW));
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
   * @param {Entry} [entry] A link in the address bar replaces its entry.
   */
  open(source, hints, entry = "push") {
    return this.#inTurn(async () => {
      const pasted = typeof source === "string";
      const name = pasted ? "the text" : source.length > 1 ? `the ${source.length} files` : source[0].name;
      const files = pasted ? [] : attached(source);
      const opened = await ask({ type: "open", pasted, files, ...hints }, pasted ? source : new Blob(source)).catch((error) => {
        throw new Error(`Cannot open ${name}: ${messageOf(error)}`);
      });
      await this.#enterOpened(name, opened, entry, pasted ? (entry === "replace" ? "link" : "text") : "file");
    });
  }

  /**
   * Opens a game that the explorer has found, and applies a command to it.
   * @param {string} saved
   * @param {Origin | null} origin
   * @param {Command} command
   */
  visit(saved, origin, command) {
    return this.#inTurn(async () => {
      await this.#enterRecord(saved, origin, "push");
      await this.#carryOut(this.game, command);
    });
  }

  /** @param {string} id */
  reopen(id) {
    return this.#inTurn(async () => {
      const game = await this.keeper.find(id);
      if (!game) throw new Error("That game is no longer in the library.");
      await this.#enter(game, "push");
    });
  }

  /** @param {(index: number) => number} choose From this game's place in its file to another's. */
  pick(choose) {
    return this.#inTurn(async () => {
      const index = choose(this.game.origin?.index ?? 0);
      if (this.file?.games[index]) await this.#enterRecord(this.file.games[index].saved, { file: this.file.id, index }, "push");
    });
  }

  /** Shows the game of this history entry, or else the command line's, or else the latest. */
  restore() {
    return this.#inTurn(async () => {
      const id = remembered().game;
      const first = id ? null : await backend.first();
      if (first) return this.#enterOpened(...first, "replace");
      try {
        const known = typeof id === "string" && (await this.keeper.find(id));
        await this.#enter(known || (await this.#latest()) || newGame(null), "replace");
      } catch (error) {
        await this.#enter(newGame(null), "replace");
        noteUnread(error);
      }
    });
  }

  /** @param {Format} format */
  async write(format) {
    if (!this.view) throw new Error("There is no game on the board yet.");
    // The view has the SGF, so that a game can be saved even after the engine has gone.
    if (format === "sgf" && this.view.sgf) return this.view.sgf;
    return ask({ type: "export", saved: this.view.saved, format });
  }

  /** @type {(work: () => Promise<void>) => Promise<void>} */
  #inTurn(work) {
    const done = this.#queue.then(work);
    this.#queue = done.catch((error) => error instanceof Outage && this.keeper.noteTrouble(error));
    return done;
  }

  async #latest() {
    const { entries } = await backend.library.list("games");
    const [latest] = entries.filter(({ problem }) => !problem).sort((one, other) => other.touched - one.touched);
    return latest && this.keeper.find(latest.id);
  }

  /**
   * @param {string} name
   * @param {Opened} opened
   * @param {Entry} entry
   * @param {Source} [source]
   */
  async #enterOpened(name, { id, games, notices }, entry, source) {
    if (games.length > 1) {
      this.file = { id, games };
      const failure = await backend.library.keepFile(this.file).catch(messageOf);
      await this.#enterRecord(games[0].saved, { file: id, index: 0 }, entry);
      if (failure) notify(`The list of the games in ${name} is not saved: ${failure}`);
    } else {
      await this.#enterRecord(games[0].saved, null, entry, source);
    }
    if (notices.length > 0) notify(`In ${name}: ${notices.join("; ")}`);
  }

  /**
   * Shows a game that was opened, with any work that was done on it before. Such a game has the
   * fingerprint of its record as its id.
   * @param {string} saved
   * @param {Origin | null} origin
   * @param {Entry} entry
   * @param {Source} [source]
   */
  async #enterRecord(saved, origin, entry, source = "file") {
    const { rows, stored: { fingerprint } } = await edit(saved);
    const record = { ...newGame(saved), origin, fingerprint };
    // A board without moves, such as the start, is the beginning of many different games.
    if (source !== "file" && rows.length === 0) return this.#enter(record, entry);
    const worked = await this.keeper.find(fingerprint).catch(noteUnread);
    if (!worked) return this.#enter({ ...record, id: fingerprint }, entry);
    const hasChanges = worked.fingerprint !== fingerprint;
    // A link promises its own position.
    if (source === "link") {
      await this.#enterAtEnd(hasChanges ? await this.#copyOf(record) : worked, entry);
      if (hasChanges) notify("You have made changes to this game before.", button("Open with the changes", () => this.reopen(worked.id)));
      return;
    }
    await this.#enter({ ...worked, origin: origin ?? worked.origin }, entry);
    const openOriginal = () => this.#inTurn(async () => this.#enterAtEnd(await this.#copyOf(record), "push"));
    if (hasChanges) notify("This is the game with the changes that you made before.", button("Open the original", openOriginal));
  }

  /**
   * The unchanged copy of a record whose own id belongs to a changed game. It takes one of the next
   * ids, so that it is found again and is not added each time.
   * @param {Game & { fingerprint: string }} record
   * @returns {Promise<Game>}
   */
  async #copyOf(record) {
    for (let id = nextId(record.fingerprint); ; id = nextId(id)) {
      const held = await this.keeper.find(id);
      if (!held || held.fingerprint === record.fingerprint) return held ?? { ...record, id };
    }
  }

  /** @type {(game: Game, entry: Entry) => Promise<void>} Shows a game's last position, and so ends any exercise in it. */
  async #enterAtEnd(game, entry) {
    const { saved } = await edit(game.saved, { type: "analyse" });
    await this.#enter({ ...game, saved }, entry, { type: "step", to: "end" });
  }

  /**
   * @param {Game} game
   * @param {Entry} entry
   * @param {Command} [command]
   */
  async #enter(game, entry, command = SHOW) {
    clearNotices();
    await this.#carryOut(game, command, entry);
  }

  /**
   * Applies a command to a game, keeps the result and shows it.
   * @param {Game} game
   * @param {Command} command
   * @param {Entry} [entry] It is given if the game is not the one on the board.
   * @returns {Promise<void>}
   */
  async #carryOut(game, command, entry) {
    const view = await edit(game.saved, command);
    const outcome = await this.keeper.keep(game, view);
    if (outcome.type === "overtaken") return this.#catchUp(game, outcome.game, command, entry);

    const { id, origin } = outcome.game;
    if (origin?.file !== this.file?.id) {
      this.file = (origin && (await backend.library.findFile(origin.file).catch(noteUnread))) ?? undefined;
    }
    if (entry || id !== this.game.id) remember({ game: id }, entry);
    [this.game, this.view] = [outcome.game, view];
    this.onView(view);
    this.#explain(outcome, game);
    if (outcome.type === "unsaved") return;
    for (const other of [...this.keeper.unsaved.values()]) this.#explain(await this.keeper.keep(other.game, other.view), other.game);
  }

  /**
   * Goes on from the version that another tab or program has made of a game.
   * @param {Game} game
   * @param {Game} latest
   * @param {Command} command
   * @param {Entry} [entry]
   */
  async #catchUp(game, latest, command, entry) {
    if (entry) return this.#carryOut(latest, command, entry);
    if (latest.fingerprint === game.fingerprint) {
      // The other tab has only looked around or reviewed, so the command still means the same.
      return this.#carryOut(await this.#at(latest, this.view?.current ?? 0), command);
    }
    this.#surprises++;
    await this.#carryOut(latest, command.type === "learn" ? command : SHOW);
    notify(`${CHANGED_ELSEWHERE}. The board shows it as it is now.`);
  }

  /** @type {(game: Game, node: NodeId) => Promise<Game>} The game with this node on the board. */
  async #at(game, node) {
    const isThere = (await edit(game.saved)).current === node;
    return isThere ? game : { ...game, saved: (await edit(game.saved, { type: "goto", node })).saved };
  }

  /** @type {(outcome: Outcome, before: Game) => void} */
  #explain({ type, game }, before) {
    const removed = "This game has been removed from the library";
    if (type === "copied") {
      notify(`${CHANGED_ELSEWHERE}, so your change is kept in a copy of it.`, button("Open the other", () => this.reopen(before.id)));
    } else if (type === "restored") {
      notify(`${removed}. It is kept again, since you have changed it.`);
    } else if (type === "removed") {
      const keepAgain = () => this.#inTurn(() => this.#enter({ ...game, revision: null }, "replace"));
      notify(`${removed}.`, button("Keep it again", keepAgain));
    }
  }
}
