// Appended to the review of review_page.ggf by .ci/steps/review_page.sh. It sends keys and clicks
// as a reader would, and leaves its verdict in an attribute of the body.
{
  const find = (selector) => document.querySelector(selector);
  const all = (selector) => [...document.querySelectorAll(selector)];
  const reviews = JSON.parse(find("#data").textContent);
  let checks = 0;

  function expect(what, found, wanted) {
    if (found !== wanted) throw new Error(`${what}: found ${found}, wanted ${wanted}`);
    checks++;
  }

  const press = (key) => document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  const click = (element) => element.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  const currentRow = () => all("#moves tr").findIndex((row) => row.classList.contains("current"));
  const indexOf = (circle) => Math.floor(circle.cy.baseVal.value) * 8 + Math.floor(circle.cx.baseVal.value);
  const squareOf = (circle) => (circle ? "abcdefgh"[indexOf(circle) % 8] + (1 + (indexOf(circle) >> 3)) : "pass");

  function shownBoard() {
    const squares = Array(64).fill("-");
    for (const stone of all("#board .stone")) squares[indexOf(stone)] = stone.classList.contains("X") ? "X" : "O";
    return squares.join("");
  }

  function namesStayText() {
    const { X, O } = reviews[0].totals;
    expect("a name with markup", X.name.includes("<img") && O.name.includes("<!--"), true);
    expect("Black's name", find("#black").textContent, X.name);
    expect("White's name", find("#white").textContent, O.name);
    expect("elements made from names", all("img, b").length, 0);
    expect("files loaded", performance.getEntriesByType("resource").length, 0);
  }

  function keysStepThrough({ moves, board }) {
    press("Home");
    press("ArrowLeft");
    for (const move of moves) {
      expect("the board", shownBoard(), move.board);
      expect("the best move", squareOf(find("#board .best")), move.best);
      expect("the played move", squareOf(find("#board .played")), move.move);
      press("ArrowRight");
    }
    press("ArrowRight");
    expect("the final board", shownBoard(), board);
    press("ArrowLeft");
    expect("a step back", currentRow(), moves.length - 1);
    expect("coordinates that are no numbers", /NaN|undefined/.test(find("main").innerHTML), false);
  }

  function clicksJump({ moves }) {
    const mistakes = moves.flatMap((move, index) => (move.mistake ? index : []));
    expect("dots on the graph", all("#graph .mistake").length, mistakes.length);
    all("#graph .mistake").forEach((dot, index) => {
      const { x, y, width, height } = dot.getBoundingClientRect();
      const [clientX, clientY] = [x + width / 2, y + height / 2];
      document.elementFromPoint(clientX, clientY).dispatchEvent(new MouseEvent("click", { clientX, clientY, bubbles: true }));
      expect("a click on the graph", currentRow(), mistakes[index]);
    });
    click(find("#mistake"));
    expect("the next mistake after the last", currentRow(), mistakes[0]);
    click(all("#moves tr")[5]);
    expect("a click on a row", shownBoard(), moves[5].board);
  }

  try {
    expect("games to choose from", all("#games option").length, 2);
    expect("a pass to step over", reviews[0].moves.some((move) => move.move === "pass"), true);
    namesStayText();
    keysStepThrough(reviews[0]);
    clicksJump(reviews[0]);
    press("n");
    expect("the second game's result", find("#result").textContent, "unfinished");
    keysStepThrough(reviews[1]);
    find("#games").selectedIndex = 0;
    find("#games").dispatchEvent(new Event("change"));
    namesStayText();
    document.body.dataset.test = `passed ${checks} checks`;
  } catch (error) {
    document.body.dataset.test = `failed: ${error.message}`;
  }
}
