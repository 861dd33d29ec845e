// How sides, moves and scores are written.

/** @import { Move, Side } from "../messages.d.ts" */
import { html } from "./dom.js";

export const COLOURS = { X: "Black", O: "White" };
/** @type {Side[]} */
export const SIDES = ["X", "O"];

/** @type {(value: number) => string} */
export const discs = (value) => (Number.isInteger(value) ? String(value) : value.toFixed(2));

/** @type {(value: number) => string} */
const signOf = (value) => (value < 0 ? "\u2212" : "+");

/** @type {(value: number) => string} */
export const signed = (value) => signOf(value) + discs(Math.abs(value));

/**
 * Short enough for a square: one decimal, and none from 10 discs on or once it is proven.
 * @param {number} value
 * @param {boolean} isExact
 */
export function brief(value, isExact) {
  const size = Math.abs(value).toFixed(isExact || Math.abs(value) >= 9.95 ? 0 : 1);
  return Number(size) === 0 ? size : signOf(value) + size;
}

/** @type {(side: Side) => HTMLElement} */
export const discIcon = (side) => html("span", { class: `disc ${side}`, "aria-hidden": true });

/** @type {(move: { ply: number | null, move: Move }) => string} */
export const numbered = ({ ply, move }) => (ply ? `${ply}. ${move}` : move);
