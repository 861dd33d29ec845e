// The person's clock in a game against the engine. The study keeps the time that is left, but has no
// clock of its own, so the time is counted here and reported now and then, and when the turn ends.

/** @import { Clock, View } from "./messages.d.ts" */
/** @import { Act } from "./view.js" */
import { byId } from "./shared/dom.js";

const TICK_MILLISECONDS = 100;
/** A running clock is saved this often, so a reload gives back no more time than this. */
const SAVING_MILLISECONDS = 5000;
/** With less time than this, the clock turns red. */
const SHORT_MILLISECONDS = 20_000;

export class GameClock {
  /** @type {Clock | null} */
  #clock = null;
  #game = "";
  /** The time that has been used, and is not yet taken off `#clock`. */
  #used = 0;
  /** @type {number | undefined} When `#used` was last brought up to date, while the clock runs. */
  #since;
  /** @type {number | undefined} */
  #ticks;

  /** @param {Act} act */
  constructor(act) {
    this.act = act;
    document.addEventListener("visibilitychange", () => this.#tick());
  }

  /**
   * @param {View} view
   * @param {string} game
   */
  show({ activity }, game) {
    if (game !== this.#game) [this.#game, this.#used, this.#since] = [game, 0, undefined];
    this.#clock = activity.type === "playing" ? activity.clock : null;
    this.#tick();
  }

  #tick() {
    const [clock, now, wasRunning] = [this.#clock, performance.now(), this.#since !== undefined];
    const periods = Math.floor(this.#used / SAVING_MILLISECONDS);
    this.#used += now - (this.#since ?? now);
    const isDue = Math.floor(this.#used / SAVING_MILLISECONDS) > periods;
    const left = Math.max((clock?.milliseconds ?? 0) - this.#used, 0);
    const isRunning = Boolean(clock?.is_running) && !document.hidden && left > 0;
    this.#since = isRunning ? now : undefined;
    clearTimeout(this.#ticks);
    if (isRunning) this.#ticks = setTimeout(() => this.#tick(), TICK_MILLISECONDS);
    if (clock && wasRunning && (isDue || !isRunning)) this.#report();

    const [face, seconds] = [byId("clock"), Math.ceil(left / 1000)];
    face.textContent = clock ? `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}` : "";
    face.className = !isRunning ? "faint" : left < SHORT_MILLISECONDS ? "loss" : "";
  }

  #report() {
    const game = this.#game;
    this.act(() => {
      if (game !== this.#game || !this.#clock) return undefined;
      const milliseconds = Math.ceil(this.#used);
      [this.#clock, this.#used] = [{ ...this.#clock, milliseconds: this.#clock.milliseconds - milliseconds }, 0];
      return { type: "spend", milliseconds };
    });
  }
}
