// The explorer's panel and the sets of puzzles, against both engines.

import assert from "node:assert/strict";
import { it } from "node:test";
import { PHONE, barriers, isInView, jsonLines, outflank, paste, sees, shownBoard } from "./harness.js";
import { drop, menu, withBothEngines, withoutScores } from "./player.js";

const HOSTILE = "<img src=x onerror=alert(1)>";
const CLUB = `black,white,year,moves,result
Ann Lee,Bo Lee,2023,f5d6c3d3c4f4,40-24
${HOSTILE},Ann Lee,2024,d3c5f6f5e6f7,20-44
Ann Lee,Cy,2022,f5f6,32-32
`;
/** Random games, in each of which a player misses the only good move at 3 or 4 empties. */
const GAMES = outflank(["convert", "--to", "sgf"], `
f5f4f3g4h3g6c4d3e3d6c5f2c7d2e6d7g2h4f1b8c3e2g5h2c8h6e7b3b5d1c6f7a3a5g7b4a4c2c1b2e1g8f6a2b1b7h8f8h5a6d8g1h7a1b6a7a8g3e8h1
f5d6c4f3c5b4c7f6b3c3a3g6e3e6e7d8h6f7g7d3f4c6f2a4b2c2b6g5d7d2d1b8h5a6e2e8c8g8a7a8a5b7c1g2h2h7b5e1a2g1g3b1a1h4h3h1h8g4f1f8
f5f6d3c5f7d2c3f3e1e3d6c2b5c4b1e2g2e6c6b6a6d7d8c1d1g5f4g6h5g3b4h1h3g4h4b7b8f2c7a8f1h7h2g1b3a4c8f8g7g8h6a1a5a3b2e7a2a7e8h8
`).replaceAll("SZ[8]", `SZ[8]PB[${HOSTILE}]`);

const file = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
const rows = (page) => page.locator("#explorer-moves tr").evaluateAll((all) => all.map(({ cells }) =>
  [cells[0].textContent, cells[1].textContent, cells[2].firstChild.title, cells[4].textContent]));
const reached = (page, count) => sees(page, "#explorer-count", `${count} reached this position.`);

/** Waits for the solver's turn, and gives every move of it with its exact score, best first. */
async function scoredMoves(page) {
  await page.locator("#puzzle-squares [aria-disabled=false]").first().waitFor();
  const labels = await page.locator("#puzzle-squares [data-square]").evaluateAll((all) => all.map((it) => it.ariaLabel));
  const board = labels.map((label) => (label.includes("Black") ? "X" : label.includes("White") ? "O" : "-")).join("");
  const side = (await page.textContent("#puzzle-task")).includes("Black") ? "X" : "O";
  return jsonLines(outflank(["solve", "--multipv", "all", "--format", "jsonl"], `${board} ${side}`))[0].moves;
}

async function play(page, move) {
  await page.click(`#puzzle-squares [data-square=${move}]`);
  await page.locator(`#puzzle-board .stone[data-square=${move}]`).waitFor();
  await sees(page, "#puzzle-message", /./);
}

/** Plays best moves to the end. Against the toughest defence, the score never rises. */
async function solve(page) {
  const scores = new Set();
  while ((await page.getAttribute("#puzzle-dialog", "data-verdict")) !== "solved") {
    const [best] = await scoredMoves(page);
    scores.add(best.score);
    await play(page, best.move);
  }
  assert.equal(scores.size, 1);
}

withBothEngines((open) => {
  it("explores chosen files on the user's own board, and opens a game at that place", async (test) => {
    const page = await open(test, "c4");
    await menu(page, "Explore");
    await page.setInputFiles("#explorer-files", file("club.csv", `${CLUB}Cy,Di,2024,f5f5,\n`));
    await reached(page, "3 games");
    await sees(page, "#notices p", /^In club.csv: line 5/);
    assert.deepEqual(await rows(page), [["e3", "2", "1 won, 0 drawn, 1 lost", "Perpendicular"], ["c3", "1", "0 won, 1 drawn, 0 lost", "Diagonal"]]);
    await sees(page, "[data-score-of=e3]", /\d/);
    await page.keyboard.press("s");
    await page.click("#explorer-moves tr");
    await reached(page, "2 games");
    await sees(page, "#opening", "Perpendicular");
    assert.deepEqual(await barriers(page), []);

    await page.reload();
    await reached(page, "2 games");
    await page.fill("#explorer-player", "lee");
    await sees(page, "#explorer-count", "That name fits 2 players.");
    await page.click("#explorer-games button");
    await reached(page, "2 games of Ann Lee");
    await page.selectOption("#explorer-side", "O");
    await reached(page, "1 game of Ann Lee");

    const board = await shownBoard(page);
    await page.locator("#explorer-games button", { hasText: HOSTILE }).click();
    await sees(page, "#black", HOSTILE);
    await sees(page, "#place", "2. c5");
    assert.deepEqual([await shownBoard(page), await page.locator("img").count()], [board, 0]);
  });

  it("explores the library and an opened file, on a phone", async (test) => {
    const page = await withoutScores(open(test, "f5d6c5", PHONE));
    await paste(page, "d3c5f6");
    await sees(page, "#place", "3. f6");
    await page.click("#previous");
    await menu(page, "Explore");
    await reached(page, "2 games");
    assert.deepEqual((await rows(page)).map(([move]) => move).sort(), ["d6", "f6"]);
    assert.ok(await isInView(page, "#explorer-moves tr"));

    await drop(page, { "club.csv": CLUB });
    await sees(page, "#black", "Ann Lee");
    await page.click("#first");
    await reached(page, "3 games");
    await page.locator("#explorer-games button", { hasText: "Cy" }).click();
    await sees(page, "#white", "Cy");
    assert.equal(await page.locator("#games").evaluate((it) => it.selectedIndex), 2);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
  });

  it("plays a set to the end, keeps the count over a reload, and brings a missed puzzle back", async (test) => {
    const page = await withoutScores(open(test, "f5"));
    await menu(page, "Puzzles");
    await page.setInputFiles("#puzzle-files", file("set.sgf", outflank(["puzzles", "--empties", "3-4", "--count", "2", "--format", "sgf"], GAMES)));
    const [right, wrong] = await scoredMoves(page);
    await sees(page, "#puzzle-source", `${HOSTILE} against White`);
    await play(page, wrong.move);
    await sees(page, "#puzzle-message", new RegExp(`^Missed: ${wrong.move} `));
    await page.click("#puzzle-answer");
    await page.locator(`#puzzle-board .best[data-square=${right.move}]`).waitFor();
    assert.deepEqual(await barriers(page), []);
    await page.click("#puzzle-next");
    await sees(page, "#puzzle-title", "Puzzle 2");
    await solve(page);

    await page.reload();
    await menu(page, "Puzzles");
    await sees(page, "#puzzle-count", "Solved 1 of 2, 1 at the first try; 1 to come back");
    await page.click("#puzzle-next");
    await sees(page, "#puzzle-title", "Puzzle 1, again");
    await solve(page);
    await page.click("#puzzle-next");
    await sees(page, "#puzzle-message", "You have solved the whole set.");
    await sees(page, "#puzzle-count", "Solved 2 of 2, 1 at the first try");
  });

  it("finds a set in the explorer's games, and gives the engine back for an analysis", async (test) => {
    const page = await open(test, "f5");
    await menu(page, "Puzzles");
    await page.click("#puzzle-find");
    await sees(page, "#puzzle-dialog .error", /^There is no such puzzle in Your games/);
    await page.keyboard.press("Escape");
    await drop(page, { "games.sgf": GAMES });
    await sees(page, "#black", HOSTILE);
    await menu(page, "Puzzles");
    await page.selectOption("#puzzle-size", "4-7");
    await page.click("#puzzle-find");
    const count = jsonLines(outflank(["puzzles", "--empties", "4-7", "--format", "jsonl"], GAMES)).length;
    await sees(page, "#puzzle-count", `Solved 0 of ${count}`);
    const [best] = await scoredMoves(page);
    await page.click("#puzzle-analyse");
    await page.locator(`#board .best[data-square=${best.move}]`).waitFor();
  });
});
