"use strict";
// The data are the objects of `outflank review --format jsonl`. Names reach the page only as
// text nodes, never as markup.

const byId = (id) => document.getElementById(id);
const games = JSON.parse(byId("data").textContent);
const COLOURS = { X: "Black", O: "White" };
// The plotting area, within the graph's viewBox.
const PLOT = { left: 34, top: 6, width: 614, height: 204 };
const GRAPH_RANGES = [8, 16, 24, 32, 48, 64];

// Step n shows the position before move n, counted from 0; the last step shows the final board.
let gameIndex = 0;
let step = 0;
const game = () => games[gameIndex];

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else element.setAttribute(name, value);
  }
  element.append(...children);
  return element;
}
const html = (tag, attributes, ...children) => build(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  build(document.createElementNS(byId("board").namespaceURI, tag), attributes, children);

const discs = (value) => (Number.isInteger(value) ? String(value) : value.toFixed(2));
const signed = (value) => (value < 0 ? "\u2212" : "+") + discs(Math.abs(value));
// Short enough for a square: one decimal, and none from 10 discs on.
const brief = (value) => (value < 0 ? "\u2212" : "+") + Number(Math.abs(value).toFixed(Math.abs(value) < 10 ? 1 : 0));
const forBlack = (move, score) => (move.side === "X" ? score : -score);
const playerName = (review, side) => review.totals[side].name ?? COLOURS[side];
const discIcon = (side) => html("span", { class: `disc ${side}` });
const stepOfPly = (ply) => game().moves.findIndex((move) => move.ply === ply);

function resultText({ result }) {
  return result === null ? "unfinished" : `${32 + result / 2}\u2013${32 - result / 2}`;
}

// The board

function centre(square) {
  return { cx: square.charCodeAt(0) - "a".charCodeAt(0) + 0.5, cy: Number(square[1]) - 0.5 };
}

function emptyBoard() {
  const parts = [svg("rect", { class: "felt", x: -0.06, y: -0.06, width: 8.12, height: 8.12, rx: 0.12 })];
  for (let i = 0; i < 8; i++) {
    if (i > 0) parts.push(svg("path", { class: "grid", d: `M${i} 0V8M0 ${i}H8` }));
    parts.push(svg("text", { class: "label", x: i + 0.5, y: -0.28 }, "abcdefgh"[i]));
    parts.push(svg("text", { class: "label", x: -0.28, y: i + 0.5 }, i + 1));
  }
  for (const cx of [2, 6]) for (const cy of [2, 6]) parts.push(svg("circle", { class: "grid", cx, cy, r: 0.055 }));
  return parts;
}

function moveMarks(move) {
  if (!move || move.move === "pass") return [];
  const ring = (kind, square) => svg("circle", { class: kind, "data-square": square, ...centre(square), r: 0.41 });
  const label = (square, score, kind) => {
    const { cx, cy } = centre(square);
    return svg("text", { class: kind, x: cx, y: cy }, brief(score));
  };
  const marks = [ring(`played ${move.side}`, move.move), ring("best", move.best)];
  if (move.mistake) marks.push(ring("wrong", move.move));
  if (move.best !== move.move) marks.push(label(move.best, move.best_score, ""));
  return [...marks, label(move.move, move.score, `on-${move.side}`)];
}

function drawBoard(move) {
  const squares = move?.board ?? game().board;
  const stones = [...squares].flatMap((side, i) =>
    side === "-" ? [] : svg("circle", { class: `stone ${side}`, cx: (i % 8) + 0.5, cy: (i >> 3) + 0.5, r: 0.42 }));
  byId("board").replaceChildren(...emptyBoard(), ...stones, ...moveMarks(move));
}

// The graph: Black's score at the start, and then after each move.

const graphX = (point) => PLOT.left + (PLOT.width * point) / game().moves.length;

function graphAxes(range, y) {
  const parts = [];
  for (const value of [range, range / 2, 0, -range / 2, -range]) {
    parts.push(svg("path", { class: "rule", d: `M${PLOT.left} ${y(value)}h${PLOT.width}` }));
    parts.push(svg("text", { x: PLOT.left - 6, y: y(value), "text-anchor": "end" }, value ? signed(value) : 0));
  }
  game().moves.forEach(({ ply }, i) => {
    if (!ply || ply % 10) return;
    parts.push(svg("text", { x: graphX(i + 1), y: PLOT.top + PLOT.height + 12, "text-anchor": "middle" }, ply));
  });
  return parts;
}

// The area between the curve and zero, in the colour of the side that is ahead.
function graphAreas(scores, y) {
  const points = scores.flatMap((score, i) => {
    const before = scores[i - 1];
    const crossing = before * score < 0 ? [[i - 1 + before / (before - score), 0]] : [];
    return [...crossing, [i, score]];
  });
  return [["X", Math.max], ["O", Math.min]].map(([side, clamp]) => {
    const outline = [[0, 0], ...points, [scores.length - 1, 0]];
    return svg("polygon", { class: side, points: outline.map(([i, score]) => `${graphX(i)},${y(clamp(score, 0))}`).join(" ") });
  });
}

// The step from the last estimate to the first proof is no player's doing, so it is dashed.
function graphCurve(scores, y, firstExact) {
  const curve = (kind, from, to) => svg("polyline", {
    class: kind,
    points: scores.slice(from, to + 1).map((score, i) => `${graphX(from + i)},${y(score)}`).join(" "),
  });
  const end = scores.length - 1;
  if (firstExact === 0 || firstExact === end) return [curve("curve", 0, end)];
  return [curve("curve", 0, firstExact), curve("curve seam", firstExact, firstExact + 1), curve("curve", firstExact + 1, end)];
}

function graphMistakes(scores, y) {
  return game().moves.flatMap((move, i) => {
    if (!move.mistake) return [];
    const place = { cx: graphX(i + 1), cy: y(scores[i + 1]) };
    const radius = Math.min(2 + Math.sqrt(move.loss) / 1.5, 6);
    const title = svg("title", {}, `${move.ply}. ${move.move} loses ${discs(move.loss)}`);
    const dot = svg("circle", { class: "mistake", ...place, r: radius }, title);
    const turns = move.ply === game().turning_point?.ply;
    return turns ? [dot, svg("circle", { class: "turning", ...place, r: radius + 4 })] : dot;
  });
}

function drawGraph() {
  const { moves } = game();
  const scores = [forBlack(moves[0], moves[0].best_score), ...moves.map((move) => forBlack(move, move.score))];
  const range = GRAPH_RANGES.find((limit) => scores.every((score) => Math.abs(score) <= limit));
  const y = (score) => PLOT.top + (PLOT.height * (range - score)) / (2 * range);
  const firstExact = moves.findLastIndex((move) => !move.exact) + 1;
  const right = PLOT.left + PLOT.width;
  const band = (kind, x) => svg("rect", { class: kind, x, y: PLOT.top, width: right - x, height: PLOT.height });
  const note = (text, x, top) => svg("text", { class: "inside", x: x + 6, y: PLOT.top + top }, text);
  byId("graph").replaceChildren(
    band("plot", PLOT.left),
    band("exact", graphX(firstExact)),
    ...graphAxes(range, y),
    ...graphAreas(scores, y),
    note("Black ahead", PLOT.left, 11),
    note("White ahead", PLOT.left, PLOT.height - 11),
    ...(firstExact > 0 && firstExact < moves.length ? [note("exact", graphX(firstExact), 11)] : []),
    ...graphCurve(scores, y, firstExact),
    svg("path", { id: "cursor", class: "cursor" }),
    ...graphMistakes(scores, y),
  );
}

function followPointer(event) {
  const { x } = new DOMPoint(event.clientX, event.clientY).matrixTransform(byId("graph").getScreenCTM().inverse());
  const count = game().moves.length;
  showStep(Math.min(Math.round(((x - PLOT.left) / PLOT.width) * count), count) - 1);
}

// The words

function describeMove(move) {
  if (!move) {
    const count = (side) => [...game().board].filter((disc) => disc === side).length;
    return [[game().result === null ? "End of the record" : "End of the game"], [`Black has ${count("X")} discs, White ${count("O")}.`], []];
  }
  const action = move.move === "pass" ? "must pass" : `plays ${move.move}`;
  const headline = [discIcon(move.side), ` ${move.ply ? `${move.ply}. ` : ""}${COLOURS[move.side]} ${action}`];
  const loss = html("span", { class: move.mistake ? "loss" : "" }, `Loses ${discs(move.loss)}`);
  const comparison = move.best === move.move
    ? [`${move.ply ? "The best move" : "Score"}: ${signed(move.score)}`]
    : [loss, `: ${signed(move.score)}, where ${move.best} gives ${signed(move.best_score)}`];
  return [headline, [...comparison, html("span", { class: "faint" }, ` (${move.certainty})`)], [`Best line: ${move.pv.join(" ")}`]];
}

function jumpButton(ply, ...label) {
  return html("button", { click: () => showStep(stepOfPly(ply)) }, ...label);
}

function verdict() {
  const { turning_point: point, complete } = game();
  const warning = complete ? "" : " The review was interrupted, and covers only the last moves.";
  if (!point) return ["No single move changed the result.", warning];
  const [ahead, even, basis] = point.exact ? ["a win", "a draw", "proven"] : ["a lead", "an even game", "estimate"];
  const standing = (side) => (side === "even" ? even : `${ahead} for ${COLOURS[side]}`);
  return [
    jumpButton(point.ply, `${COLOURS[point.side]}'s ${point.ply}. ${point.move}`),
    ` turned ${standing(point.from)} into ${standing(point.to)} (${basis}).`,
    warning,
  ];
}

function sideCard(side) {
  const totals = game().totals[side];
  const worst = totals.worst.map(({ ply, move, loss }) =>
    jumpButton(ply, `${ply}. ${move} `, html("span", { class: "loss" }, discs(loss))));
  return html("div", { class: "card" },
    html("h2", {}, discIcon(side), " ", html("bdi", {}, playerName(game(), side))),
    html("p", {}, `Lost ${discs(totals.loss)} ${totals.loss === 1 ? "disc" : "discs"}`, html("span", { class: "faint" }, `, ${totals.exact_loss} proven`)),
    ...worst);
}

function moveRow(move, index) {
  const differs = move.best !== move.move;
  const cell = (...content) => html("td", {}, ...content);
  return html("tr", { click: () => showStep(index) },
    cell(move.ply ?? ""),
    cell(discIcon(move.side), ` ${move.move}`),
    cell(signed(move.score)),
    cell(differs ? move.best : ""),
    cell(differs ? signed(move.best_score) : ""),
    html("td", { class: move.mistake ? "loss" : "faint" }, differs ? discs(move.loss) : ""),
    html("td", { class: "faint" }, move.certainty));
}

// Moving about

function showStep(wanted) {
  const { moves } = game();
  step = Math.max(0, Math.min(wanted, moves.length));
  drawBoard(moves[step]);
  const [headline, comparison, line] = describeMove(moves[step]);
  byId("headline").replaceChildren(...headline);
  byId("comparison").replaceChildren(...comparison);
  byId("line").replaceChildren(...line);
  byId("board").setAttribute("aria-label", byId("headline").textContent);
  byId("cursor").setAttribute("d", `M${graphX(Math.min(step + 1, moves.length))} ${PLOT.top}v${PLOT.height}`);
  const rows = [...byId("moves").rows];
  rows.forEach((row, index) => row.classList.toggle("current", index === step));
  byId("list").scrollTop = (rows[step] ?? rows.at(-1)).offsetTop - byId("list").clientHeight / 2;
}

// A game opens on its turning point.
function showGame(wanted) {
  gameIndex = Math.max(0, Math.min(wanted, games.length - 1));
  const [black, white] = ["X", "O"].map((side) => playerName(game(), side));
  document.title = `${black} \u2013 ${white}: game review`;
  byId("games").selectedIndex = gameIndex;
  byId("black").textContent = black;
  byId("white").textContent = white;
  byId("result").textContent = resultText(game());
  byId("verdict").replaceChildren(...verdict());
  byId("sides").replaceChildren(sideCard("X"), sideCard("O"));
  byId("moves").replaceChildren(...game().moves.map(moveRow));
  drawGraph();
  showStep(game().turning_point ? stepOfPly(game().turning_point.ply) : 0);
}

function showNextMistake() {
  const mistakes = game().moves.flatMap((move, index) => (move.mistake ? index : []));
  showStep(mistakes.find((index) => index > step) ?? mistakes[0] ?? step);
}

const BUTTONS = {
  first: () => showStep(0),
  previous: () => showStep(step - 1),
  next: () => showStep(step + 1),
  last: () => showStep(Infinity),
  mistake: showNextMistake,
};
const KEYS = {
  home: BUTTONS.first,
  arrowleft: BUTTONS.previous,
  arrowright: BUTTONS.next,
  end: BUTTONS.last,
  m: BUTTONS.mistake,
  p: () => showGame(gameIndex - 1),
  n: () => showGame(gameIndex + 1),
};

for (const [id, action] of Object.entries(BUTTONS)) byId(id).addEventListener("click", action);
document.addEventListener("keydown", (event) => {
  const action = KEYS[event.key.toLowerCase()];
  if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action();
});
byId("graph").addEventListener("click", followPointer);
byId("graph").addEventListener("pointermove", (event) => event.buttons === 1 && followPointer(event));
byId("games").addEventListener("change", (event) => showGame(event.target.selectedIndex));
byId("games").hidden = games.length === 1;
for (const review of games) {
  byId("games").add(new Option(`${review.record}. ${playerName(review, "X")} ${resultText(review)} ${playerName(review, "O")}`));
}
showGame(0);
