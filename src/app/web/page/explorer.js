// The explorer's panel: what many games played in the position on the board. The games themselves
// stay with `src/study/explorer.rs`, which gets them once.

/** @import { Answers, Collected, Continuation, GameFilter, KeptFile, Line, ListedGame, Query, Side, View } from "./messages.d.ts" */
/** @import { Session } from "./session.js" */
/** @import { Act } from "./view.js" */
import { backend } from "./backend.js";
import { Database, settled } from "./database.js";
import { remember, remembered } from "./history.js";
import { complain, messageOf, notify } from "./notices.js";
import { ask, attached } from "./session.js";
import { SQUARES } from "./shared/board.js";
import { byId, html } from "./shared/dom.js";
import { COLOURS, brief } from "./shared/words.js";
import { playIfLegal } from "./view.js";

/** The list has this many more games at a time. */
const GAMES_AT_ONCE = 20;
/** As in `src/study/explorer.rs`. */
const MAX_LISTED = 1000;

/** The browser keeps a copy of the chosen files, so that an archive is chosen only once. */
const copies = new Database("outflank explorer", ({ result }) => void result.createObjectStore("files"));

/** @type {(count: number) => string} */
const number = (count) => count.toLocaleString("en");
/** @type {(count: number) => string} */
const games = (count) => `${number(count)} ${count === 1 ? "game" : "games"}`;

/** A name that fits several players, or none. */
class UnknownPlayer extends Error {
  /** @param {Answers["unknown_player"]} answer */
  constructor({ matches, candidates }) {
    const why = matches > 0 ? `That name fits ${number(matches)} players.` : "No player has that name.";
    super(candidates.length > 0 ? why : "These games do not name their players.");
    this.candidates = candidates;
  }
}

/** @returns {Promise<File[]>} */
async function keptFiles() {
  /** @type {{ name: string, bytes: ArrayBuffer }[] | undefined} */
  const kept = await copies.transact("readonly", (store) => settled(store("files").get("chosen")));
  return (kept ?? []).map(({ name, bytes }) => new File([bytes], name));
}

/** @param {File[]} files */
async function keepFiles(files) {
  const kept = await Promise.all(files.map(async (file) => ({ name: file.name, bytes: await file.arrayBuffer() })));
  await copies.transact("readwrite", async (store) => void store("files").put(kept, "chosen"));
}

/** @type {(files: File[]) => Promise<Collected>} */
const collectFiles = (files) => ask({ type: "collect", files: attached(files) }, new Blob(files));

export class Explorer {
  #panel = byId("explorer");
  #source = byId("explorer-source", HTMLSelectElement);
  #player = byId("explorer-player", HTMLInputElement);
  #side = byId("explorer-side", HTMLSelectElement);
  #since = byId("explorer-since", HTMLInputElement);
  #isOpen = remembered().explores === true;
  /** @type {File[]} */
  #files = [];
  /** How often files have been chosen. */
  #choices = 0;
  /** @type {KeptFile | undefined} The latest file of several games that was on the board. */
  #file;
  /** @type {{ key: string, collected: Promise<Collected> } | undefined} The games that have been sent. */
  #sent;
  /** What the panel shows, so that an edit which leaves the position alone asks nothing. */
  #shown = "";
  #isBusy = false;
  #listed = GAMES_AT_ONCE;
  /** @type {Line[]} */
  #lines = [];

  /**
   * @param {Session} session
   * @param {Act} act
   */
  constructor(session, act) {
    this.session = session;
    this.act = act;
    this.restored = this.#restore();
    byId("explore").addEventListener("click", () => this.toggle());
    this.#source.addEventListener("change", () => this.#choose(this.#source.value));
    for (const field of [this.#player, this.#side, this.#since]) field.addEventListener("input", () => this.follow());
    const chooser = byId("explorer-files", HTMLInputElement);
    byId("explorer-choose").addEventListener("click", () => chooser.click());
    chooser.addEventListener("change", () => {
      if (chooser.files?.length) this.#take([...chooser.files]);
      chooser.value = "";
    });
    // Elsewhere on the page, a drop opens the games.
    this.#panel.addEventListener("drop", (event) => {
      if (!event.dataTransfer?.files.length) return;
      event.preventDefault();
      event.stopPropagation();
      this.#take([...event.dataTransfer.files]);
    });
  }

  toggle() {
    this.#isOpen = !this.#isOpen;
    remember({ explores: this.#isOpen });
    // The library may have changed while the panel was closed.
    if (this.#source.value === "library") [this.#sent, this.#shown] = [undefined, ""];
    this.follow();
    if (this.#isOpen) this.#panel.scrollIntoView({ block: "nearest" });
  }

  /** Shows the position on the board. While one is asked for, only the latest of the next ones waits. */
  follow() {
    const { view, file } = this.session;
    const isFree = view?.activity.type === "analysing" || view?.activity.type === "reviewing";
    byId("explore").setAttribute("aria-pressed", String(this.#isOpen));
    this.#panel.hidden = !this.#isOpen || !isFree;
    if (file && file.id !== this.#file?.id) this.#offerFile(file);
    this.#side.disabled = !this.#player.value.trim();
    if (!view || this.#panel.hidden || this.#isBusy) return;
    const subject = JSON.stringify([this.#key(), view.line, this.#filter()]);
    if (subject === this.#shown) return;
    this.#isBusy = true;
    this.#draw(view).catch((error) => this.#showFailure(error)).finally(() => {
      [this.#isBusy, this.#shown, this.#listed] = [false, subject, GAMES_AT_ONCE];
      this.follow();
    });
  }

  /** @param {Line[]} lines The engine's scores of the position on the board. */
  showScores(lines) {
    this.#lines = lines;
    const isCurrent = this.#panel.dataset.position === this.session.view?.position;
    for (const cell of this.#panel.querySelectorAll("[data-score-of]")) {
      const line = isCurrent && lines.find(({ move }) => move === cell.getAttribute("data-score-of"));
      cell.textContent = line ? brief(line.score, line.exact) : "";
    }
  }

  /** What the panel's games are called, with its player. */
  get subject() {
    return [this.#source.selectedOptions[0].text, this.#filter().player].filter(Boolean).join(": ");
  }

  /**
   * The question by which the engine finds puzzles in the panel's games.
   * @param {[number, number]} empties
   * @param {number} count
   */
  async puzzleSearch(empties, count) {
    const seed = crypto.getRandomValues(new Uint32Array(1))[0];
    return (await this.#consult({ type: "puzzles", filter: this.#filter(), empties, count, seed })).question;
  }

  async #restore() {
    // Where the browser allows no storage, the files last only as long as the page.
    const files = await keptFiles().catch(() => []);
    if (files.length === 0) return;
    this.#offerFiles(files);
    if (this.#source.value === "library" && remembered().explored !== "library") this.#source.value = "files";
  }

  /** @param {string} source */
  #choose(source) {
    this.#source.value = source;
    remember({ explored: source });
    this.follow();
  }

  /** @param {KeptFile} file */
  #offerFile(file) {
    this.#file = file;
    byId("explorer-file").hidden = false;
    if (this.#source.value === "library" && remembered().explored !== "library") this.#source.value = "file";
  }

  /** @param {File[]} files */
  #offerFiles(files) {
    this.#files = files;
    this.#choices++;
    const text = files.length > 1 ? `${files.length} files` : files[0].name;
    Object.assign(byId("explorer-chosen"), { hidden: false, textContent: text });
  }

  /** @param {File[]} files Those that hold no game leave the earlier ones in place. */
  async #take(files) {
    const name = files.length > 1 ? `the ${files.length} files` : files[0].name;
    this.#say("Reading the games\u2026");
    try {
      await this.restored;
      const collected = await collectFiles(files);
      if (collected.games === 0) throw new Error(collected.notices.join("; ") || "there is no game in it");
      if (collected.notices.length > 0) notify(`In ${name}: ${collected.notices.join("; ")}`);
      this.#offerFiles(files);
      this.#source.value = "files";
      this.#sent = { key: this.#key(), collected: Promise.resolve(collected) };
      await keepFiles(files).catch((error) => notify(`The browser cannot keep ${name} for your next visit: ${messageOf(error)}`));
    } catch (error) {
      notify(`Cannot explore ${name}: ${messageOf(error)}`);
    }
    this.#shown = "";
    this.#choose(this.#source.value);
  }

  /** It changes when the games must be sent again. The library changes with each game that is opened. */
  #key() {
    const source = this.#source.value;
    return `${source} ${source === "library" ? this.session.game.id : source === "file" ? this.#file?.id : this.#choices}`;
  }

  /** @returns {GameFilter} */
  #filter() {
    const player = this.#player.value.trim() || null;
    const side = /** @type {Side | ""} */ (this.#side.value) || null;
    return { player, side, since: /^\d{4}$/.test(this.#since.value) ? Number(this.#since.value) : null };
  }

  async #send() {
    this.#say("Reading the games\u2026");
    if (this.#source.value === "files") return collectFiles(this.#files);
    if (this.#source.value === "file") return ask({ type: "collect", saved: this.#file?.games.map(({ saved }) => saved) });
    return collectFiles([new File([await backend.library.all()], "library.sgf")]);
  }

  /**
   * @template {Query} Q
   * @param {Q} query
   * @returns {Promise<Answers[Q["type"]]>}
   */
  async #consult(query) {
    await this.restored;
    const key = this.#key();
    if (this.#sent?.key !== key) this.#sent = { key, collected: this.#send() };
    const { id } = await this.#sent.collected.catch((error) => {
      this.#sent = undefined;
      throw new Error(`Cannot explore these games: ${messageOf(error)}`);
    });
    const { answer } = await ask({ type: "consult", collection: id, query });
    if (answer.type === "unknown_player") throw new UnknownPlayer(answer);
    if (answer.type !== "forgotten") return /** @type {Answers[Q["type"]]} */ (answer);
    this.#sent = undefined;
    return this.#consult(query);
  }

  /** @param {View} view */
  async #draw({ line, side, position, opening }) {
    const found = await this.#consult({ type: "position", line, filter: this.#filter(), listed: this.#listed });
    const { player, tally, moves } = found;
    const count = `${tally.games > 0 ? games(tally.games) : "No game"}${player ? ` of ${player}` : ""} reached this position.`;
    const hadFocus = this.#panel.querySelector("tbody")?.contains(document.activeElement);
    this.#say(count);
    this.#panel.dataset.position = position;
    byId("explorer-results").textContent = `${COLOURS[side]} wins`;
    byId("explorer-moves").replaceChildren(...moves.map((move) => this.#moveRow(move, position, opening)));
    const rows = found.games.map((game) => this.#gameRow(game, position));
    if (found.games.length < Math.min(tally.games, MAX_LISTED)) {
      rows.push(html("li", {}, html("button", { class: "more", click: () => this.#showMore(found.games.length) }, "Show more")));
    }
    const list = byId("explorer-games");
    list.replaceChildren(...rows);
    if (this.#listed === GAMES_AT_ONCE) list.scrollTop = byId("explorer-table").scrollTop = 0;
    else list.children[this.#listed - GAMES_AT_ONCE]?.querySelector("button")?.focus();
    if (hadFocus) this.#panel.querySelector("tbody")?.querySelector("button")?.focus({ preventScroll: true });
    this.showScores(this.#lines);
  }

  /** @param {number} listed */
  #showMore(listed) {
    [this.#listed, this.#shown] = [listed + GAMES_AT_ONCE, ""];
    this.follow();
  }

  /** @param {string} text */
  #say(text) {
    byId("explorer-count").textContent = text;
  }

  /** @param {unknown} error */
  #showFailure(error) {
    this.#say(messageOf(error));
    delete this.#panel.dataset.position;
    byId("explorer-moves").replaceChildren();
    /** @type {(candidate: [string, number]) => HTMLElement} */
    const row = ([name, count]) => {
      const click = () => {
        this.#player.value = name;
        this.follow();
      };
      return html("li", {}, html("button", { click, class: "candidate" }, html("bdi", {}, name), html("span", { class: "faint" }, games(count))));
    };
    byId("explorer-games").replaceChildren(...(error instanceof UnknownPlayer ? error.candidates.map(row) : []));
  }

  /**
   * @param {Continuation} continuation
   * @param {string} position
   * @param {string | null} openingSoFar
   */
  #moveRow({ move, same, games: count, wins, draws, losses, opening }, position, openingSoFar) {
    // A row may outlast its position by a moment.
    const click = () => this.act((view) => (view.position === position ? playIfLegal(move)(view) : undefined));
    const parts = Object.entries({ wins, draws, losses }).map(([kind, part]) => {
      const share = part / (wins + draws + losses || 1);
      const bar = html("span", { class: kind }, share >= 0.2 ? `${Math.round(100 * share)}%` : "");
      bar.style.width = `${100 * share}%`;
      return bar;
    });
    const results = `${number(wins)} won, ${number(draws)} drawn, ${number(losses)} lost`;
    const name = opening === openingSoFar ? "" : (opening ?? "");
    return html("tr", { click },
      html("td", {}, html("button", { title: same.length > 0 && `The same move as ${same.join(", ")}` }, move)),
      html("td", {}, number(count)),
      html("td", {}, html("div", { class: "results", role: "img", title: results, "aria-label": results }, ...parts)),
      html("td", { "data-score-of": move }),
      html("td", { title: name }, name));
  }

  /**
   * @param {ListedGame} game
   * @param {string} position
   */
  #gameRow({ index, move, players, result, occasion }, position) {
    const click = () => void this.#open(index, position).catch(complain);
    return html("li", {}, html("button", { click, title: [players, occasion].filter(Boolean).join(", ") },
      html("b", {}, move ?? ""), html("bdi", {}, players), html("span", {}, result ?? ""), html("bdi", { class: "faint" }, occasion)));
  }

  /**
   * Opens a game at the position on the board, and turned so that the screen looks the same.
   * @param {number} index
   * @param {string} position
   */
  async #open(index, position) {
    const { view } = this.session;
    // The index is that of the games which the list was drawn from.
    if (view?.position !== position || this.#sent?.key !== this.#key()) return;
    const seen = `${view.layout.map((square) => view.board[SQUARES.indexOf(square)]).join("")} ${view.side}`;
    const { saved, place } = await this.#consult({ type: "game", index });
    const origin = this.#source.value === "file" && this.#file ? { file: this.#file.id, index: place } : null;
    await this.session.visit(saved, origin, { type: "seek", seen });
  }
}
