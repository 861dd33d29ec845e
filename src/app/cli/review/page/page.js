// The data are the objects of `outflank review --format jsonl`. Names reach the page only as
// text nodes, never as markup.

const games = JSON.parse(byId("data").textContent);
JSON.parse(byId("headings").textContent).forEach((heading, index) => (games[index].heading = heading));

// Step n shows the position before move n, counted from 0; the last step shows the final board.
let gameIndex = 0;
let step = 0;
const game = () => games[gameIndex];

const stepOfPly = (ply) => game().moves.findIndex((move) => move.ply === ply);
const graph = new Graph(byId("graph"), "before", showStep);
const list = new MoveList(showStep);

function describeEnd() {
  const count = (side) => discCount(game().board, side);
  return [[game().result === null ? "End of the record" : "End of the game"], [`Black has ${count("X")} discs, White ${count("O")}.`], []];
}

// Moving about

function showStep(wanted) {
  const { moves } = game();
  step = Math.max(0, Math.min(wanted, moves.length));
  const move = moves[step];
  drawBoard(byId("board"), move?.board ?? game().board, moveMarks(move));
  showCounts(move?.board ?? game().board, move?.side);
  const [headline, comparison, line] = move ? describeMove(move, "plays", move.ply === costliestPly(game())) : describeEnd();
  byId("headline").replaceChildren(...headline);
  byId("comparison").replaceChildren(...comparison);
  byId("line").replaceChildren(...line);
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
  showSummary(game(), showStep);
  list.show(moves.map((move, node) => ({ ...move, node, judged: move, variations: [] })), costliestPly(game()));
  graph.show(game());
  showStep(wantedStep ?? (turningPoint ? stepOfPly(turningPoint.ply) : 0));
}

function showPlace() {
  const [, number = 1, wantedStep] = location.hash.match(/^#game=(\d+)(?:&step=(\d+))?$/) ?? [];
  showGame(number - 1, wantedStep && Number(wantedStep));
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
  if (!action || !isShortcut(event)) return;
  event.preventDefault();
  action();
});
byId("games").addEventListener("change", (event) => showGame(event.target.selectedIndex));
byId("games").hidden = games.length === 1;
for (const { record, heading } of games) {
  byId("games").add(new Option(`${record}. ${heading.black} ${heading.result} ${heading.white}`));
}
addEventListener("hashchange", showPlace);
addEventListener("pageshow", () => (byId("games").selectedIndex = gameIndex));
showPlace();
