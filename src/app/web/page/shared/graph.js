// The graph of a game. Point n is Black's score after n moves. It is drawn in pixels, so that its
// labels have one size on every screen.

/** @import { Review, ReviewedMove } from "../messages.d.ts" */
import { svg } from "./dom.js";
import { discs, numbered, signed } from "./words.js";

const GRAPH_MARGINS = { left: 34, right: 10, top: 8, bottom: 20 };
const GRAPH_RANGES = [8, 16, 24, 32, 48, 64];
/** The width that a note needs, in pixels. */
const NOTE_WIDTH = 84;

/** @type {(move: ReviewedMove, score: number) => number} */
const forBlack = (move, score) => (move.side === "X" ? score : -score);

/** One game's scores, and where they lie in a picture of some size. */
class Plot {
  /**
   * @param {ReviewedMove[]} moves
   * @param {{ width: number, height: number }} size
   */
  constructor(moves, { width, height }) {
    this.moves = moves;
    this.scores = [forBlack(moves[0], moves[0].best_score), ...moves.map((move) => forBlack(move, move.score))];
    this.range = GRAPH_RANGES.find((limit) => this.scores.every((score) => Math.abs(score) <= limit)) ?? 64;
    this.firstExact = moves.findLastIndex((move) => !move.exact) + 1;
    const { left, right, top, bottom } = GRAPH_MARGINS;
    this.left = left;
    this.top = top;
    this.width = Math.max(width - left - right, 1);
    this.height = Math.max(height - top - bottom, 1);
  }

  /** @param {number} point */
  x(point) {
    return this.left + (this.width * point) / this.moves.length;
  }

  /** @param {number} score */
  y(score) {
    return this.top + (this.height * (this.range - score)) / (2 * this.range);
  }

  /** @param {number} x */
  pointAt(x) {
    return Math.round(Math.max(0, Math.min((x - this.left) / this.width, 1)) * this.moves.length);
  }

  background() {
    const { left, top, width, height, range } = this;
    /** @type {(kind: string, x: number) => Element} */
    const band = (kind, x) => svg("rect", { class: kind, x, y: top, width: Math.max(left + width - x, 0), height });
    const parts = [band("plot", left), band("exact", this.x(this.firstExact))];
    for (const value of [range, range / 2, 0, -range / 2, -range]) {
      parts.push(svg("path", { class: "rule", d: `M${left} ${this.y(value)}h${width}` }));
      parts.push(svg("text", { x: left - 6, y: this.y(value), "text-anchor": "end" }, value ? signed(value) : "0"));
    }
    this.moves.forEach(({ ply }, i) => {
      if (!ply || ply % 10) return;
      parts.push(svg("text", { x: this.x(i + 1), y: top + height + 12, "text-anchor": "middle" }, String(ply)));
    });
    return parts;
  }

  /** Between the curve and zero, in the colour of the side that is ahead. */
  areas() {
    const points = this.scores.flatMap((score, i) => {
      const before = this.scores[i - 1];
      const crossing = before * score < 0 ? [[i - 1 + before / (before - score), 0]] : [];
      return [...crossing, [i, score]];
    });
    const outline = [[0, 0], ...points, [this.moves.length, 0]];
    return Object.entries({ X: Math.max, O: Math.min }).map(([side, clamp]) =>
      svg("polygon", { class: side, points: outline.map(([i, score]) => `${this.x(i)},${this.y(clamp(score, 0))}`).join(" ") }));
  }

  notes() {
    /** @type {(text: string, x: number, down: number) => Element} */
    const note = (text, x, down) => svg("text", { class: "inside", x: x + 6, y: this.top + down }, text);
    const seam = this.x(this.firstExact);
    const hasRoom = seam > this.left + NOTE_WIDTH && seam < this.left + this.width - NOTE_WIDTH / 2;
    const exact = hasRoom ? [note("exact", seam, 11)] : [];
    return [note("Black ahead", this.left, 11), note("White ahead", this.left, this.height - 11), ...exact];
  }

  /** A stroke for each move. */
  curve() {
    return this.moves.map((move, i) => {
      const kind = move.mistake ? "slip" : "";
      const [from, to] = [i, i + 1].map((point) => `${this.x(point)} ${this.y(this.scores[point])}`);
      return svg("path", { class: `curve ${kind}`, d: `M${from}L${to}` });
    });
  }

  /**
   * @param {Review["turning_point"]} turningPoint
   * @param {number} offset From a move's index to the point of its dot.
   */
  mistakes(turningPoint, offset) {
    return this.moves.flatMap((move, i) => {
      if (!move.mistake) return [];
      const place = { cx: this.x(i + offset), cy: this.y(this.scores[i + offset]) };
      const radius = Math.min(2 + Math.sqrt(move.loss) / 1.5, 6);
      const title = svg("title", {}, `${numbered(move)} loses ${discs(move.loss)}`);
      const dot = svg("circle", { class: "mistake", ...place, r: radius }, title);
      return move.ply === turningPoint?.ply ? [dot, svg("circle", { class: "turning", ...place, r: radius + 4 })] : dot;
    });
  }
}

export class Graph {
  /** @type {Review | undefined} */
  #review;
  /** @type {Plot | undefined} */
  #plot;
  #point = 0;
  #cursor = svg("path", { id: "cursor", class: "cursor" });

  /**
   * @param {Element} picture
   * @param {"before" | "after"} explained Which board a page shows while it explains a move. A
   *   mistake's dot lies there, so that a click on it brings the explanation.
   * @param {(point: number) => void} onPick
   */
  constructor(picture, explained, onPick) {
    this.picture = picture;
    this.dotOffset = explained === "before" ? 0 : 1;
    /** @param {Event} event */
    const pick = (event) => {
      if (!(event instanceof MouseEvent) || (event.type === "pointermove" && event.buttons !== 1)) return;
      const point = this.#plot?.pointAt(event.clientX - picture.getBoundingClientRect().left);
      if (point !== undefined && (point !== this.#point || event.type === "click")) onPick(point);
    };
    picture.addEventListener("click", pick);
    picture.addEventListener("pointermove", pick);
    new ResizeObserver(() => this.#draw()).observe(/** @type {Element} */ (picture.parentElement));
  }

  /** @param {Review} review */
  show(review) {
    this.#review = review;
    this.#draw();
  }

  /** @param {number} point How many moves lead to the board. */
  mark(point) {
    this.#point = point;
    const plot = this.#plot;
    if (plot) this.#cursor.setAttribute("d", `M${plot.x(point)} ${plot.top}v${plot.height}`);
  }

  #draw() {
    if (!this.#review) return;
    const size = this.picture.getBoundingClientRect();
    const plot = new Plot(this.#review.moves, size);
    // No script runs while a page is laid out for printing, so there the picture is scaled.
    this.picture.setAttribute("viewBox", `0 0 ${size.width} ${size.height}`);
    const mistakes = plot.mistakes(this.#review.turning_point, this.dotOffset);
    this.picture.replaceChildren(...plot.background(), ...plot.areas(), ...plot.notes(), ...plot.curve(), this.#cursor, ...mistakes);
    this.#plot = plot;
    this.mark(this.#point);
  }
}
