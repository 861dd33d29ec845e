// The list of a game's moves: a row for each, and below it the variations that could replace it.

/** @import { Listed, NodeId, ReviewedMove, Row } from "../messages.d.ts" */
import { byId, html } from "./dom.js";
import { COLOURS, discIcon, discs, numbered, signed } from "./words.js";

const LOSS_STYLES = { best: "faint", good: "faint", inaccuracy: "", mistake: "loss", blunder: "loss" };

/**
 * The arrow keys walk the moves, so none of them is a stop for Tab.
 * @param {Listed} move
 * @param {string} text
 */
function moveButton(move, text) {
  const marks = move.marks?.join("") ?? "";
  const label = `${COLOURS[move.side]} ${numbered(move)}${marks}${move.has_comment ? ", with a comment" : ""}`;
  const kinds = `${move.has_comment ? "commented" : ""} ${move.move === "pass" ? "passed" : ""}`;
  const attributes = { "data-node": move.node, class: kinds, tabindex: -1, "aria-label": label };
  return html("button", attributes, discIcon(move.side), ` ${text}${marks}`);
}

/**
 * @param {ReviewedMove | null} move
 * @param {boolean} isCostliest
 */
function verdictCells(move, isCostliest) {
  if (!move) return [html("td", { class: "verdict", colspan: 4 })];
  const differs = move.best !== move.move;
  const tag = isCostliest ? [html("span", { class: "tag" }, "costliest"), " "] : [];
  return [
    html("td", { class: "verdict" }, signed(move.score)),
    html("td", { class: "verdict answer" }, differs ? `${move.best} ` : "", html("span", { class: "roomy" }, differs ? signed(move.best_score) : "")),
    html("td", { class: `verdict ${LOSS_STYLES[move.grade]}`, title: move.grade }, ...tag, differs ? discs(move.loss) : ""),
    html("td", { class: "verdict faint roomy" }, move.certainty),
  ];
}

/** @param {Row["variations"][number]} items */
function variationRow(items) {
  const parts = items.flatMap((item, i) => {
    if (typeof item === "string") return [item, " "];
    return [moveButton(item, i === 0 || typeof items[i - 1] === "string" ? numbered(item) : item.move), " "];
  });
  return html("tr", { class: "variation" }, html("td", { colspan: 6 }, ...parts));
}

export class MoveList {
  #box = byId("list");
  #body = byId("moves");

  /** @param {(node: NodeId) => void} onPick */
  constructor(onPick) {
    this.#body.addEventListener("click", ({ target, detail }) => {
      const picked = target instanceof Element && target.closest("[data-node]");
      // The first click of two may have moved the list.
      if (picked instanceof HTMLElement && detail < 2) onPick(Number(picked.dataset.node));
    });
  }

  /**
   * @param {Row[]} rows
   * @param {number | null | undefined} costliestPly
   */
  show(rows, costliestPly) {
    if (this.#body.contains(document.activeElement)) this.#box.focus({ preventScroll: true });
    this.#box.classList.toggle("unjudged", rows.every((row) => !row.judged));
    this.#body.replaceChildren(...rows.flatMap((row) => [
      html("tr", { "data-node": row.node },
        html("td", { class: "faint" }, String(row.ply ?? "")),
        html("td", {}, moveButton(row, row.move)),
        ...verdictCells(row.judged, row.ply !== null && row.ply === costliestPly)),
      ...row.variations.map(variationRow),
    ]));
  }

  /**
   * Highlights a move. The list scrolls no further than it must, and the page not at all.
   * @param {NodeId} node
   */
  mark(node) {
    for (const old of this.#body.querySelectorAll(".current")) {
      old.classList.remove("current");
      old.removeAttribute("aria-current");
    }
    const current = this.#body.querySelector(`[data-node="${node}"]`);
    if (!current) return;
    current.classList.add("current");
    current.setAttribute("aria-current", "true");
    const [box, place] = [this.#box, current].map((element) => element.getBoundingClientRect());
    const top = box.top + (this.#box.querySelector("thead")?.offsetHeight ?? 0);
    this.#box.scrollTop += Math.min(place.top - top, 0) + Math.max(place.bottom - box.bottom, 0);
  }
}
