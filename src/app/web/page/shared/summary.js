// What is said in words about a game and about one of its moves.

/** @import { Heading, Review, ReviewedMove, Side } from "../messages.d.ts" */
/** @import { Child } from "./dom.js" */
import { byId, html } from "./dom.js";
import { COLOURS, SIDES, discIcon, discs, numbered, signed } from "./words.js";

/** @param {Heading} heading */
export function showHeading({ black, white, result, occasion, explanation }) {
  for (const [id, text] of Object.entries({ black, white, result, occasion, explanation })) byId(id).textContent = text;
}

/**
 * The ply of the mistake that loses most, if there is any.
 * @param {Review} review
 */
export function costliestPly({ moves }) {
  return moves.filter((move) => move.mistake).sort((one, other) => other.loss - one.loss)[0]?.ply;
}

/**
 * A headline, how the move compares with the best, and the best line.
 * @param {ReviewedMove} move
 * @param {"plays" | "played"} verb
 * @param {boolean} isCostliest
 * @returns {Child[][]}
 */
export function describeMove(move, verb, isCostliest) {
  const action = move.move === "pass" ? "must pass" : `${verb} ${move.move}`;
  const tag = isCostliest ? [" ", html("span", { class: "tag" }, "costliest move")] : [];
  const headline = [discIcon(move.side), ` ${move.ply ? `${move.ply}. ` : ""}${COLOURS[move.side]} ${action}`, ...tag];
  const loss = html("span", { class: move.mistake ? "loss" : "" }, `Loses ${discs(move.loss)}`);
  const comparison = move.best === move.move
    ? [`${move.ply ? "The best move" : "Score"}: ${signed(move.score)}`]
    : [loss, `: ${signed(move.score)}, where ${move.best} gives ${signed(move.best_score)}`];
  const remarks = move.grade === "best" ? [move.certainty] : [move.grade, move.certainty];
  return [headline, [...comparison, html("span", { class: "faint" }, ` (${remarks.join(", ")})`)], [`Best line: ${move.pv.join(" ")}`]];
}

/** @typedef {(ply: number | null, ...label: Child[]) => HTMLElement} JumpButton */

/**
 * @param {Review} review
 * @param {JumpButton} jumpButton
 */
function verdict({ turning_point: point, verdict: sentence }, jumpButton) {
  if (!point) return [sentence];
  // The sentence begins with the turning move, which becomes a button.
  const end = sentence.indexOf(numbered(point)) + numbered(point).length;
  return [jumpButton(point.ply, sentence.slice(0, end)), sentence.slice(end)];
}

/**
 * @param {Review} review
 * @param {Side} side
 * @param {JumpButton} jumpButton
 */
function sideCard(review, side, jumpButton) {
  const { name, loss, exact_loss: proven, worst } = review.totals[side];
  const buttons = worst.map((move) => jumpButton(move.ply, `${numbered(move)} `, html("span", { class: "loss" }, discs(move.loss))));
  return html("div", { class: "card" },
    html("h2", {}, discIcon(side), " ", html("bdi", {}, name ?? COLOURS[side])),
    html("p", {}, `Lost ${discs(loss)} ${loss === 1 ? "disc" : "discs"}`, html("span", { class: "faint" }, `, ${proven} proven`)),
    html("p", { class: "worst faint" }, buttons.length ? "Costliest: " : "", ...buttons));
}

/**
 * The turning point, and what each side has lost.
 * @param {Review} review
 * @param {(index: number) => void} onPick Takes the index of a move.
 */
export function showSummary(review, onPick) {
  /** @type {JumpButton} */
  const jumpButton = (ply, ...label) =>
    html("button", { click: () => onPick(review.moves.findIndex((move) => move.ply === ply)) }, ...label);
  byId("verdict").replaceChildren(...verdict(review, jumpButton));
  byId("sides").replaceChildren(...SIDES.map((side) => sideCard(review, side, jumpButton)));
}
