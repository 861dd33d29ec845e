// Puts the game on the board into the library, without overwriting what another tab or program has
// done to it. What the library fails to take stays here, to be tried again or downloaded.

/** @import { Kept, Origin, View } from "./messages.d.ts" */
import { backend } from "./backend.js";
import { messageOf } from "./notices.js";

/**
 * @typedef {object} Game A game on the board.
 * @property {string} id
 * @property {string | null} saved As `src/study` wrote it; `null` is the start.
 * @property {Origin | null} origin
 * @property {string | null} revision That of the version in the library that it comes from.
 * @property {string | null} fingerprint That of the same version.
 */

/**
 * What became of a change. If the library's version has been changed elsewhere, the change is
 * either `overtaken` by that version, which is then `game`, or `copied` to a new game. If the
 * library's version is gone, the game stays `removed` until an edit has it `restored`.
 * @typedef {{ type: "kept" | "unsaved" | "overtaken" | "copied" | "removed" | "restored", game: Game }} Outcome
 */

/** @type {(number: bigint) => string} */
export const idOf = (number) => BigInt.asUintN(64, number).toString(16).padStart(16, "0");

/** @type {(id: string) => string} The id that a game takes if another game has this one. */
export const nextId = (id) => idOf(BigInt(`0x${id}`) + 1n);

/** `crypto.randomUUID` would not serve a host without HTTPS. */
export const newId = () => idOf(crypto.getRandomValues(new BigUint64Array(1))[0]);

/** @type {(game: Pick<Game, "id" | "origin" | "revision">, view: View, touched?: number) => Promise<Kept | null>} */
export const put = ({ id, origin, revision }, { saved, title, stored }, touched = Date.now()) =>
  backend.library.keep({ id, origin, revision, saved, touched }, { title, ...stored });

/** @type {(game: Game, view: View) => boolean} Whether the view has other moves, comments or marks than the library's version. */
export const isEdited = (game, view) => view.stored.fingerprint !== game.fingerprint;

export class Keeper {
  /** @type {Map<string, { game: Game, view: View }>} The games that the library has failed to take, by id. */
  unsaved = new Map();
  /** @type {string | null} Why changes are not saved at present. */
  trouble = null;
  onChange = () => {};

  /** @type {(id: string) => Promise<Game | null>} */
  find = async (id) => this.unsaved.get(id)?.game ?? backend.library.find(id);

  /** @param {unknown} error */
  noteTrouble(error) {
    this.trouble = messageOf(error);
    this.onChange();
  }

  /**
   * @param {Game} game
   * @param {View} view What has become of it.
   * @returns {Promise<Outcome>}
   */
  async keep(game, view) {
    const changed = { ...game, saved: view.saved };
    try {
      const outcome = await this.#store(changed, view);
      this.unsaved.delete(game.id);
      if (this.unsaved.size === 0) this.trouble = null;
      this.onChange();
      return outcome;
    } catch (error) {
      this.unsaved.set(game.id, { game: changed, view });
      this.noteTrouble(error);
      return { type: "unsaved", game: changed };
    }
  }

  /** @type {(game: Game, view: View) => Promise<Outcome>} */
  async #store(game, view) {
    const [held, { fingerprint }] = [await put(game, view), view.stored];
    if (held?.saved === view.saved) return { type: "kept", game: { ...held, fingerprint } };

    /** @type {(type: Outcome["type"], anew: Partial<Game>) => Promise<Outcome>} */
    const storeAs = async (type, anew) => {
      const outcome = await this.#store({ ...game, ...anew, revision: null }, view);
      return outcome.type === "kept" ? { ...outcome, type } : outcome;
    };
    // The caller can do one step again on another version, but not several.
    const isOneStep = !this.unsaved.has(game.id);
    if (!held) return isOneStep && !isEdited(game, view) ? { type: "removed", game } : storeAs("restored", {});
    const clashes = isEdited(game, view) && ![game.fingerprint, fingerprint].includes(held.fingerprint);
    return isOneStep && !clashes ? { type: "overtaken", game: held } : storeAs("copied", { id: newId(), origin: null });
  }
}
