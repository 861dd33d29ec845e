// The data are the objects of `outflank review --format jsonl`. Names reach the page only as
// text nodes, never as markup.

const games = JSON.parse(byId("data").textContent);
JSON.parse(byId("words").textContent).forEach((words, index) => Object.assign(games[index], words));

// Step n shows the position before move n, counted from 0; the last step shows the final board.
let gameIndex = 0;
let step = 0;
const game = () => games[gameIndex];

const stepOfPly = (ply) => game().moves.findIndex((move) => move.ply === ply);
const graph = new Graph(byId("graph"), "before", showStep);
const list = new MoveList(showStep);

function describeEnd() {
  const count = (side) => discCount(game().board, side);
  const headline = game().result === null ? "End of the record" : "End of the game";
  return { headline, comparison: `Black has ${count("X")} discs, White ${count("O")}.`, line: "" };
}

// Paper cannot step through the game, so it gets a diagram of each side's costliest mistakes.
function showDiagrams() {
  const { totals, moves, descriptions } = game();
  const steps = SIDES.flatMap((side) => totals[side].worst.map(({ ply }) => stepOfPly(ply))).sort((one, other) => one - other);
  byId("diagrams").replaceChildren(...steps.map((step) => {
    const picture = svg("svg", { class: "board", viewBox: byId("board").getAttribute("viewBox") });
    drawBoard(picture, moves[step].board, moveMarks(moves[step]));
    const { headline, comparison } = descriptions[step];
    return html("figure", {}, picture, html("figcaption", {}, html("strong", {}, headline), ` ${comparison}`));
  }));
}

// Moving about

function showStep(wanted) {
  const { moves } = game();
  step = Math.max(0, Math.min(wanted, moves.length));
  const move = moves[step];
  drawBoard(byId("board"), move?.board ?? game().board, moveMarks(move));
  showCounts(move?.board ?? game().board, move?.side);
  showDescription(game().descriptions[step] ?? describeEnd(), move, game());
  byId("mistake").disabled = nextMistake() === undefined;
  byId("board").setAttribute("aria-label", byId("headline").textContent);
  graph.mark(step);
  list.mark(step);
  // The address keeps the place for a reload, and for the way back from another page.
  history.replaceState(null, "", `#game=${gameIndex + 1}&step=${step}`);
}

// A game opens on its turning point.
function showGame(wanted, wantedStep) {
  gameIndex = Math.max(0, Math.min(wanted, games.length - 1));
  const { heading, moves, turning_point: turningPoint } = game();
  document.title = `${heading.black} \u2013 ${heading.white}: game review`;
  byId("games").selectedIndex = gameIndex;
  showHeading(heading);
  showSummary(game(), game().losses, showStep);
  showDiagrams();
  list.show(moves.map((move, node) => ({ ...move, node, judged: move, variations: [] })), costliestPly(game()));
  graph.show(game());
  showStep(wantedStep ?? (turningPoint ? stepOfPly(turningPoint.ply) : 0));
}

function showPlace() {
  const [, number = 1, wantedStep] = location.hash.match(/^#game=(\d+)(?:&step=(\d+))?$/) ?? [];
  showGame(number - 1, wantedStep && Number(wantedStep));
}

// After the last mistake comes the first, unless that is the one on the board.
function nextMistake() {
  const others = game().moves.flatMap((move, index) => (move.mistake && index !== step ? index : []));
  return others.find((index) => index > step) ?? others[0];
}

const BUTTONS = {
  first: () => showStep(0),
  previous: () => showStep(step - 1),
  next: () => showStep(step + 1),
  last: () => showStep(Infinity),
  mistake: () => showStep(nextMistake() ?? step),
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
  if (!action || !isShortcut(event)) return;
  event.preventDefault();
  action();
});
connectPicker(byId("games"), showGame);
byId("games").hidden = games.length === 1;
for (const { record, heading } of games) {
  byId("games").add(new Option(`${record}. ${heading.black} ${heading.result} ${heading.white}`));
}
addEventListener("hashchange", showPlace);
addEventListener("pageshow", () => (byId("games").selectedIndex = gameIndex));
showPlace();
