// Keeps the engine at work on the agenda of the latest view.

/** @import { Analysis, Finding, Question, View } from "./messages.d.ts" */
import { backend } from "./backend.js";

/** @typedef {"loading" | "thinking" | "done" | "interrupted"} ThinkerState */

/**
 * @typedef {object} Listener
 * @property {(analysis: Analysis) => void} onScores
 * @property {(finding: Finding) => void} onFinding
 * @property {(state: ThinkerState) => void} onState
 * @property {(error: unknown) => void} onError
 */

export class Thinker {
  #work = new AbortController();
  #key = "";
  #isReady = false;

  /** @param {Listener} listener */
  constructor(listener) {
    this.listener = listener;
  }

  /**
   * Begins on an agenda, unless it is the one at hand.
   * @param {string} game
   * @param {View["agenda"]} agenda
   * @param {boolean} wantsScores
   */
  follow(game, { key, questions }, wantsScores) {
    const wanted = `${game} ${wantsScores} ${key}`;
    if (wanted === this.#key) return;
    this.#key = wanted;
    this.ask(questions.filter((question) => wantsScores || question.type !== "analyse"));
  }

  /**
   * Drops what it is doing for these.
   * @param {Question[]} questions
   */
  ask(questions) {
    this.#work.abort();
    const { signal } = (this.#work = new AbortController());
    /** @param {ThinkerState} state */
    const finish = (state) => signal.aborted || this.listener.onState(state);
    this.#answer(questions, signal).then(finish, (error) => {
      if (!signal.aborted) this.listener.onError(error);
      finish("interrupted");
    });
  }

  /**
   * @param {Question[]} questions
   * @param {AbortSignal} signal
   * @returns {Promise<ThinkerState>}
   */
  async #answer(questions, signal) {
    for (const question of questions) {
      if (!this.#isReady) {
        this.listener.onState("loading");
        await backend.ready;
        this.#isReady = true;
      }
      signal.throwIfAborted();
      this.listener.onState("thinking");
      let isDone = false;
      await backend.think(question, signal, (report) => {
        if (signal.aborted) return;
        if (report.type === "scores") this.listener.onScores(report.analysis);
        else if (report.type === "finding") this.listener.onFinding(report.finding);
        else if (report.type === "error") this.listener.onError(report.message);
        else isDone = true;
      });
      if (!isDone) return "interrupted";
    }
    return "done";
  }
}
