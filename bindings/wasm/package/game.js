// The class `Game`. `index.d.ts` describes it.

/** @import * as Api from "./index.d.ts" */
import base64 from "./wasm/game-base64.js";
import { discCount, facts, initSync, parse, play, write } from "./wasm/game.js";

/** @typedef {{ moves: string[], positions: string[], warnings: string[] }} Steps */
/** @typedef {{ legal: string[], empties: number, result: number | null }} Facts */

const SQUARES = 64;

let isLoaded = false;

/** The module is part of the script, so that a game needs no `await` and no bundler needs a setting. */
function load() {
  if (isLoaded) return;
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  initSync({ module: bytes });
  isLoaded = true;
}

/**
 * WebAssembly would take anything else for a text at some address.
 * @type {(name: string, value: unknown) => string}
 */
function text(name, value) {
  if (typeof value !== "string") throw new TypeError(`${name}: expected a string`);
  return value;
}

/** The facts of the position last asked about, since a page asks for several of them in a row. */
let known = { position: "", facts: /** @type {Facts} */ ({}) };

/** @param {string} position */
function factsOf(position) {
  if (known.position !== position) known = { position, facts: JSON.parse(facts(position)) };
  return known.facts;
}

/**
 * Its fields are plain ones, because `#private` fields fail behind the proxies of Vue and the like.
 * @implements {Api.Game}
 */
export class Game {
  constructor(source = "") {
    load();
    /** @type {Steps} */
    const { moves, positions, warnings } = JSON.parse(parse(text("text", source)));
    this._source = source;
    this._sourceMoves = moves.join();
    this._moves = moves;
    this._positions = positions;
    this.warnings = warnings;
  }

  get position() {
    return this._positions[this._moves.length];
  }

  get board() {
    return this.position.slice(0, SQUARES);
  }

  get side() {
    return /** @type {Api.Side} */ (this.position.slice(-1));
  }

  get empties() {
    return factsOf(this.position).empties;
  }

  get moves() {
    return [...this._moves];
  }

  legalMoves() {
    return [...factsOf(this.position).legal];
  }

  /** @param {string} move */
  play(move) {
    /** @type {Steps} */
    const { moves, positions } = JSON.parse(play(this.position, text("move", move)));
    this._positions.push(...positions.slice(1));
    this._moves.push(...moves);
  }

  undo() {
    const move = this._moves.pop();
    if (move === undefined) throw new Error("cannot undo: no move has been played");
    this._positions.pop();
    return move;
  }

  isOver() {
    return this.result() !== null;
  }

  result() {
    return factsOf(this.position).result;
  }

  /** @param {Api.Side} side */
  discCount(side) {
    return discCount(this.position, text("side", side));
  }

  /** @param {Api.Notation} notation */
  to(notation) {
    return write(this._source, this._moves.join(" "), text("notation", notation));
  }

  /** The text for a review, which names the players and the result just as they were recorded. */
  _record() {
    return this._moves.join() === this._sourceMoves ? this._source : this.to("sgf");
  }

  /** @returns {Game} */
  copy() {
    const fields = { _moves: [...this._moves], _positions: [...this._positions] };
    return Object.assign(Object.create(Object.getPrototypeOf(this)), this, fields);
  }

  toString() {
    return this.to("transcript");
  }

  toJSON() {
    return this.toString();
  }
}
