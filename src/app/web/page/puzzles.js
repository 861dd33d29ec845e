// The dialog in which sets of puzzles are played. It has a board of its own, so that no score shows
// and the puzzles do not fill the library with games. The rules are in `src/study/drill.rs`.

/** @import { DrillCommand, DrillView, Finding, KeptFile, PuzzleView } from "./messages.d.ts" */
/** @import { Explorer } from "./explorer.js" */
/** @import { Session } from "./session.js" */
import { backend } from "./backend.js";
import { closeDialogs, onOpening } from "./dialogs.js";
import { newId } from "./keeper.js";
import { complain, messageOf } from "./notices.js";
import { NO_HINTS, ask, attached } from "./session.js";
import { SQUARES, drawBoard, ring } from "./shared/board.js";
import { byId } from "./shared/dom.js";
import { discIcon } from "./shared/words.js";
import { Squares } from "./squares.js";
import { Thinker } from "./thinker.js";

/** The library keeps all the sets as one file under this id. Every later release must look there. */
const SETS_ID = "0000000000000001";
/** A search in the explorer's games makes a set of this many. */
const PUZZLES_IN_A_SET = 20;
/** The defence waits so long, or the solver would never see the board after the move. */
const REPLY_MILLISECONDS = 450;
const EMPTY = "-".repeat(SQUARES.length);
const INTRODUCTION = "A puzzle is an endgame in which a player missed the only good move. Find some in your games, or open a file of them.";

/** @typedef {KeptFile["games"][number] & { id: string }} PuzzleSet */

/** @type {() => Promise<PuzzleSet[]>} The one that was played last comes first. */
const keptSets = async () => /** @type {PuzzleSet[]} */ ((await backend.library.findFile(SETS_ID))?.games ?? []);

export class PuzzleDialog {
  #dialog = byId("puzzle-dialog", HTMLDialogElement);
  #picker = byId("puzzle-sets", HTMLSelectElement);
  /** @type {PuzzleSet[]} */
  #sets = [];
  /** @type {DrillView | undefined} That of the first set. */
  #view;
  /** @type {string | undefined} The title of the set that the engine is looking for. */
  #sought;
  /** When the defence may be shown. */
  #replyTime = 0;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /**
   * @param {Session} session
   * @param {Explorer} explorer
   * @param {() => void} onToggle The one engine must leave the main board, or may return to it.
   */
  constructor(session, explorer, onToggle) {
    this.explorer = explorer;
    this.squares = new Squares(byId("puzzle-squares"), (move) => {
      if (!this.#view?.puzzle?.legal.includes(move) || this.#sought) return;
      this.#replyTime = performance.now() + REPLY_MILLISECONDS;
      this.#send({ type: "play", move });
    });
    this.thinker = new Thinker({
      onScores() {},
      onFinding: (finding) => this.#learn(finding),
      onState: (state) => {
        const words = { loading: "Loading the engine\u2026", interrupted: "Another tab has taken the engine. Click here to go on." };
        if (state === "loading" || state === "interrupted") byId("puzzle-message").textContent = words[state];
        this.#dialog.dataset.engine = state;
      },
      onError: complain,
    });
    onOpening("puzzle-dialog", () => {
      onToggle();
      return this.#inTurn(async () => this.#play(await keptSets()));
    });
    this.#dialog.addEventListener("close", () => {
      this.#sought = undefined;
      this.thinker.ask([]);
      onToggle();
    });
    this.#dialog.addEventListener("click", () => this.#dialog.dataset.engine === "interrupted" && this.#send({ type: "show" }));

    /** @type {(id: string, action: () => unknown) => void} */
    const onClick = (id, action) => byId(id).addEventListener("click", action);
    onClick("puzzle-retry", () => this.#send({ type: "retry" }));
    onClick("puzzle-answer", () => this.#send({ type: "show_answer" }));
    // The second click of two would skip a puzzle.
    byId("puzzle-next").addEventListener("click", ({ detail }) => detail < 2 && this.#send({ type: "next" }));
    onClick("puzzle-restart", () => (!this.#view?.puzzle || confirm("Forget what you have solved in this set?")) && this.#send({ type: "restart" }));
    onClick("puzzle-delete", () => confirm("Remove this set, with what you have solved in it?") && this.#inTurn(() => this.#remove()));
    onClick("puzzle-find", () => this.#inTurn(() => this.#search()));
    onClick("puzzle-analyse", () => session.open(this.#view?.puzzle?.line ?? "", NO_HINTS).then(closeDialogs, complain));
    this.#picker.addEventListener("change", () => {
      const chosen = this.#sets[this.#picker.selectedIndex];
      this.#inTurn(() => this.#play([chosen, ...this.#sets.filter((set) => set !== chosen)]));
    });

    const chooser = byId("puzzle-files", HTMLInputElement);
    /** @type {(files: FileList | null | undefined) => void} */
    const take = (files) => {
      const all = [...(files ?? [])];
      if (all.length > 0) this.#inTurn(() => this.#add(all.map(({ name }) => name).join(", "), all));
    };
    onClick("puzzle-choose", () => chooser.click());
    chooser.addEventListener("change", () => {
      take(chooser.files);
      chooser.value = "";
    });
    // Elsewhere on the page, a drop opens games.
    this.#dialog.addEventListener("drop", (event) => {
      event.preventDefault();
      event.stopPropagation();
      take(event.dataTransfer?.files);
    });
  }

  get isOpen() {
    return this.#dialog.open;
  }

  /** @param {() => Promise<unknown>} work */
  #inTurn(work) {
    return (this.#queue = this.#queue.then(work).catch(complain));
  }

  /** @param {DrillCommand} command */
  #send(command) {
    this.#inTurn(async () => {
      const [set] = this.#sets;
      if (command.type !== "learn") this.#dialog.querySelector(".error")?.replaceChildren();
      if (!set) return this.#show(undefined);
      const view = await ask({ type: "drill", saved: set.saved, command });
      await this.#keep({ ...set, saved: view.saved }, view);
    });
  }

  /** @param {Finding} finding */
  #learn(finding) {
    const title = this.#sought;
    if (finding.type !== "puzzles") {
      setTimeout(() => this.isOpen && !this.#sought && this.#send({ type: "learn", finding }), this.#replyTime - performance.now());
    } else if (title) {
      this.#inTurn(async () => {
        this.#show(this.#view);
        if (!finding.sgf) throw new Error(`There is no such puzzle in ${title}. Choose other games under Explore, or another size.`);
        await this.#add(title, [new File([String(finding.sgf)], title)]);
      });
    }
  }

  async #search() {
    const size = byId("puzzle-size", HTMLSelectElement).value;
    const [low, high] = size.split("-").map(Number);
    this.#dialog.querySelector(".error")?.replaceChildren();
    const question = await this.explorer.puzzleSearch([low, high], PUZZLES_IN_A_SET);
    this.#sought = `${this.explorer.subject}, ${size} empties`;
    byId("puzzle-message").textContent = "Looking for puzzles\u2026";
    this.thinker.ask([question]);
  }

  /**
   * @param {string} title
   * @param {File[]} files
   */
  async #add(title, files) {
    const view = await ask({ type: "open_drill", files: attached(files) }, new Blob(files)).catch((error) => {
      throw new Error(`Cannot play ${title}: ${messageOf(error)}`);
    });
    this.#dialog.querySelector(".error")?.replaceChildren();
    await this.#keep({ id: newId(), title, saved: view.saved }, view);
    if (view.notices.length > 0) complain(`Left out: ${view.notices.join("; ")}`);
  }

  async #remove() {
    const sets = (await keptSets()).filter(({ id }) => id !== this.#sets[0]?.id);
    await backend.library.keepFile({ id: SETS_ID, games: sets });
    await this.#play(sets);
  }

  /** @param {PuzzleSet[]} sets Shows the first. One that cannot be read can still be removed. */
  async #play(sets) {
    this.#sets = sets;
    this.#show(sets[0] && (await ask({ type: "drill", saved: sets[0].saved, command: { type: "show" } }).catch((error) => void complain(error))));
  }

  /**
   * Saves a set and shows it. The other sets are read again, since another tab may have played them.
   * @param {PuzzleSet} set
   * @param {DrillView} view
   */
  async #keep(set, view) {
    /** @type {(others: PuzzleSet[]) => PuzzleSet[]} */
    const before = (others) => (this.#sets = [set, ...others.filter(({ id }) => id !== set.id)]);
    before(this.#sets);
    try {
      await backend.library.keepFile({ id: SETS_ID, games: before(await keptSets()) });
    } catch (error) {
      complain(`Your progress is not saved: ${messageOf(error)}`);
    }
    this.#show(view);
  }

  /** @param {DrillView | undefined} view */
  #show(view) {
    [this.#view, this.#sought] = [view, undefined];
    const puzzle = view?.puzzle;
    this.#picker.replaceChildren(...this.#sets.map(({ title }) => new Option(title)));
    for (const id of ["puzzle-set", "puzzle-progress"]) byId(id).hidden = this.#sets.length === 0;
    this.#dialog.classList.toggle("bare", !puzzle);
    Object.assign(byId("puzzle-progress"), { max: view?.total ?? 1, value: view?.solved ?? 0 });
    const ending = view ? "You have solved the whole set." : this.#sets.length > 0 ? "" : INTRODUCTION;
    const texts = { title: puzzle?.title ?? "Puzzles", count: view?.count, source: puzzle?.source, message: puzzle?.message ?? ending };
    for (const [part, text] of Object.entries(texts)) byId(`puzzle-${part}`).textContent = text ?? "";
    byId("puzzle-task").replaceChildren(...(puzzle ? [discIcon(puzzle.solver), " ", puzzle.task] : []));
    this.#dialog.dataset.verdict = puzzle?.verdict ?? (view ? "solved" : "open");

    const offers = { retry: puzzle?.can_retry, answer: puzzle?.can_show_answer, next: puzzle, analyse: puzzle, restart: view };
    const focus = document.activeElement;
    for (const [part, applies] of Object.entries(offers)) byId(`puzzle-${part}`, HTMLButtonElement).disabled = !applies;
    if (focus instanceof HTMLButtonElement && focus.disabled) byId("puzzle-title").focus();
    byId("puzzle-next").classList.toggle("primary", Boolean(puzzle && puzzle.verdict !== "open"));

    drawBoard(byId("puzzle-board"), puzzle?.board ?? EMPTY, puzzle ? marksOf(puzzle) : []);
    this.squares.label(puzzle?.board ?? EMPTY, (square) => (puzzle?.legal.includes(square) ? "legal move" : undefined));
    this.thinker.ask(puzzle?.question && this.isOpen ? [puzzle.question] : []);
  }
}

/** @param {PuzzleView} puzzle */
function marksOf({ legal, solver, recent, wrong, answer }) {
  return [
    ...legal.map((move) => ring(`legal ${solver}`, move, 0.11)),
    ...recent.map((move) => ring("last", move, 0.08)),
    ...(wrong ? [ring("wrong", wrong)] : []),
    ...(answer ? [ring("best", answer)] : []),
  ];
}
