// What is said in words about a game and about one of its moves.

/** @import { Description, Heading, Review, ReviewedMove, Side } from "../messages.d.ts" */
/** @import { Child } from "./dom.js" */
import { byId, html } from "./dom.js";
import { COLOURS, SIDES, discIcon, discs, numbered } from "./words.js";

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
 * @param {Description | null} description
 * @param {ReviewedMove | null | undefined} move The move that it describes, if any.
 * @param {Review | null} review The review that has this move.
 */
export function showDescription(description, move, review) {
  const isCostliest = move?.mistake && review && move.ply === costliestPly(review);
  byId("headline").classList.toggle("loss", Boolean(move?.mistake));
  const tag = isCostliest ? [" ", html("span", { class: "tag" }, "costliest")] : [];
  byId("headline").replaceChildren(description?.headline ?? "", ...tag);
  byId("comparison").textContent = description?.comparison ?? "";
  byId("line").textContent = description?.line ?? "";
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
 * @param {string} losses
 * @param {JumpButton} jumpButton
 */
function sideCard(review, side, losses, jumpButton) {
  const { name, worst } = review.totals[side];
  const buttons = worst.map((move) => jumpButton(move.ply, `${numbered(move)} `, html("span", { class: "loss" }, discs(move.loss))));
  return html("div", { class: "card" },
    html("h2", {}, discIcon(side), " ", html("bdi", {}, name ?? COLOURS[side])),
    html("p", {}, losses),
    html("p", { class: "worst faint" }, buttons.length ? "Costliest: " : "", ...buttons));
}

/**
 * The turning point, and what each side has lost.
 * @param {Review} review
 * @param {string[]} losses A sentence for Black, and one for White.
 * @param {(index: number) => void} onPick Takes the index of a move.
 */
export function showSummary(review, losses, onPick) {
  /** @type {JumpButton} */
  const jumpButton = (ply, ...label) =>
    html("button", { click: () => onPick(review.moves.findIndex((move) => move.ply === ply)) }, ...label);
  byId("verdict").replaceChildren(...verdict(review, jumpButton));
  byId("sides").replaceChildren(...SIDES.map((side, index) => sideCard(review, side, losses[index], jumpButton)));
}
