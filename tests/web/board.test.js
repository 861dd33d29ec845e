// The analysis board as a player uses it, against both engines.

import assert from "node:assert/strict";
import { it } from "node:test";
import {
  BEFORE_A_PASS, OFF_BOOK, PHONE, WIPE_OUT, barriers, fromRoot, isInView, jsonLines, outflank, paste, sees, seesBoard, shownBoard, square,
} from "./harness.js";
import { downloaded, drop, exported, withBothEngines } from "./player.js";

const GAMES = fromRoot("tests/review_page.ggf");
const weakGame = outflank(["convert", "--to", "transcript", GAMES]).split("\n")[0];
const boards = outflank(["convert", "--to", "board", "--every-position"], weakGame).trim().split("\n");
const ending = boards.find((board) => board.split("-").length === 13);

withBothEngines((open, visit) => {
  it("scores every move, says whose scores they are, and when they are proven", async (test) => {
    const page = await open(test);
    await square(page, "f5").click();
    await sees(page, "#scores-for", "Scores for White");
    await sees(page, "#engine-state", /^From the book/);
    assert.match(await square(page, "d6").getAttribute("aria-label"), /legal move, .*book/);
    assert.deepEqual((await page.locator("#board .score").evaluateAll((all) => all.map((it) => it.dataset.square))).sort(), ["d6", "f4", "f6"]);

    await paste(page, OFF_BOOK);
    await sees(page, "#engine-state", /^Estimates, depth 1\d/);
    await paste(page, ending);
    await sees(page, "#engine-state", "All proven");
    const [{ moves }] = jsonLines(outflank(["solve", "--multipv", "all", "--format", "jsonl"], ending));
    for (const { move, score } of moves) {
      assert.equal(Number((await page.textContent(`#board .score[data-square=${move}]`)).replace("\u2212", "-")), score);
      assert.match(await square(page, move).getAttribute("aria-label"), /legal move, .*proven/);
    }
    await page.locator("#lines button").nth(1).click();
    await sees(page, "#status", /wins|draw/);
  });

  it("follows a search in which a book move takes the lead, but not the first steps of one that begins again", async (test) => {
    const page = await open(test, WIPE_OUT);
    await page.evaluate(async () => {
      (await import("./backend.js")).backend.think = ({ position }, signal, onReport) => new Promise((resolve) => {
        const [board, side] = position.split(" ");
        globalThis.report = (depth, ...lines) => {
          const moves = lines.map(([move, certainty], rank) => ({ move, certainty, score: -rank, exact: false, pv: [move] }));
          onReport({ type: "scores", analysis: { board, side, depth, moves } });
          return document.querySelector("#engine-state").textContent;
        };
        globalThis.finish = () => resolve(onReport({ type: "done" }));
      });
    });
    await paste(page, "f5");
    await page.waitForFunction(() => globalThis.report);
    const report = (...values) => page.evaluate((values) => globalThis.report(...values), values);
    assert.equal(await report(18, ["f6", "depth 18"], ["d6", "book"]), "Estimates, depth 18\u2026");
    assert.equal(await report(16, ["d6", "book"], ["f6", "depth 19"]), "Estimates, depth 19\u2026");
    await page.evaluate(() => globalThis.finish());
    await page.click("#go-on");
    assert.equal(await report(2, ["f6", "depth 2"], ["d6", "book"]), "Estimates, depth 19\u2026");
  });

  it("walks, promotes and deletes variations by mouse and by keys, and keeps them over a reload", async (test) => {
    const page = await open(test, "f5d6c3");
    await page.locator("#moves tr").first().dblclick();
    await seesBoard(page, "f5");
    await page.keyboard.type("f6e6");
    await seesBoard(page, "f5f6e6");
    await page.keyboard.press("ArrowUp");
    await seesBoard(page, "f5d6");
    await page.locator(".variation button").last().click();
    await page.click("#promote");
    await page.locator("#promote:disabled").waitFor();
    await page.keyboard.press("s");
    await page.reload();
    await seesBoard(page, "f5f6e6");
    assert.equal(await page.isChecked("#show-scores"), false);
    assert.match(await exported(page, "sgf"), /;B\[f5\]\(;W\[f6\];B\[e6\]\)\(;W\[d6\];B\[c3\]\)/);

    await page.keyboard.press("ArrowLeft");
    await page.keyboard.press("Delete");
    await seesBoard(page, "f5");
    assert.equal(await exported(page, "transcript"), "f5d6c3");
    await page.click("#undo");
    await seesBoard(page, "f5f6");

    await square(page, "d3").focus();
    for (const key of ["ArrowRight", "ArrowDown", "ArrowDown", "ArrowDown", "ArrowRight", "ArrowRight", "ArrowLeft", "ArrowDown", "Enter"]) await page.keyboard.press(key);
    await seesBoard(page, "f5f6f7");
  });

  it("shows a pass, and steps over it", async (test) => {
    const page = await open(test, BEFORE_A_PASS);
    await square(page, "c1").click();
    await sees(page, "#status", "Black passed; White moves again");
    await page.keyboard.press("ArrowLeft");
    await sees(page, "#status", "Black has no move, and must pass");
    await page.click("#pass");
    await sees(page, "#moves .current", "pass");
  });

  it("opens a file's games, keeps their names as text, and goes Back", async (test) => {
    const page = await open(test, "f5");
    await page.getByRole("button", { name: "Open", exact: true }).click();
    await page.setInputFiles("#file", GAMES);
    await sees(page, "#black", /<img/);
    assert.equal(await page.locator("img, b").count(), 0);
    const firstGame = await shownBoard(page);
    await page.selectOption("#games", { index: 1 });
    await sees(page, "#result", "\u2013");
    await page.goto("about:blank");
    await page.goBack();
    await sees(page, "#result", "\u2013");
    assert.equal(await page.locator("#games").evaluate((it) => it.selectedIndex), 1);
    await page.goBack();
    await sees(page, "#black", /<img/);
    assert.deepEqual([await shownBoard(page), await page.locator("#games").evaluate((it) => it.selectedIndex)], [firstGame, 0]);
    await page.goBack();
    await seesBoard(page, "f5");
  });

  it("takes a dropped file, and names the fault in a bad one without losing the game", async (test) => {
    const page = await open(test);
    await drop(page, { "club.txt": Buffer.from(`\ufeff${WIPE_OUT}\r\n`, "utf16le") });
    await sees(page, "#explanation", /13-0, and the winner gets the 51 empty squares/);
    await drop(page, { "club.txt": "f5a1" });
    await sees(page, "#notices", /Cannot open club.txt: line 1: .*a1/);
    await seesBoard(page, WIPE_OUT);
  });

  it("sets up a board by hand, and shares it as a link and as a file", async (test) => {
    const page = await open(test);
    await page.getByRole("button", { name: "New" }).click();
    await page.locator("#setup-board .stone").first().waitFor();
    await page.click("#setup-squares [data-square=a1]");
    await page.check("#setup-form [name=side][value=O]");
    await page.click("#setup-form .primary");
    await sees(page, "#status", "White to move");
    await square(page, "e3").click();
    await sees(page, "#status", "Black to move");
    const board = await shownBoard(page);
    assert.equal(board[0], "X");

    await page.getByRole("button", { name: "Share" }).click();
    const [, file] = await downloaded(page, "#download");
    assert.equal(outflank(["convert", "--to", "board"], file).trim(), `${board} X`);
    const friend = await visit(test, await page.inputValue("#link"));
    await sees(friend, "#status", "Black to move");
    assert.equal(await shownBoard(friend), board);
  });

  it("keeps a game's comments over a reload, and says what a notation leaves out", async (test) => {
    const annotated = "(;GM[2];B[f5](;W[d6]C[<b>Usual</b>.])(;W[f6]BM[1]C[Diagonal.]))";
    const page = await open(test, annotated);
    await seesBoard(page, "f5d6");
    await page.reload();
    await seesBoard(page, "f5d6");
    assert.equal(await page.inputValue("#comment"), "<b>Usual</b>.");
    assert.equal(await exported(page, "sgf"), outflank(["convert", "--to", "sgf"], annotated).trim());
    assert.equal(await exported(page, "transcript"), "f5d6");
    await sees(page, "#left-out", /variations, comments and marks/);
  });

  it("reviews a game, and jumps to a mistake from its graph", async (test) => {
    const page = await open(test, WIPE_OUT);
    await page.click("#review");
    await page.locator("#graph .mistake").first().waitFor();
    await sees(page, "#sides", /lost .* discs.*Costliest/);
    await page.locator("#graph .mistake").last().click({ force: true });
    await sees(page, "#comparison", /Loses .* where \w\d gives/);
    assert.deepEqual(await barriers(page), []);
  });

  it("plays a level from an opening with White, and takes back", async (test) => {
    const page = await open(test);
    await page.getByRole("button", { name: "Play", exact: true }).click();
    await page.check("[name=person][value=O]");
    await page.check("[name=from][value=opening]");
    await page.fill("[name=level]", "2.5");
    await page.click("#play-form .primary");
    await sees(page, "#white", "You");
    await sees(page, "#black", /level 2\.5/);
    const legal = page.locator("#squares [aria-disabled=false]").first();
    await legal.waitFor();
    const [board, moves] = [await shownBoard(page), await page.locator("#moves tr").count()];
    await legal.click();
    await page.locator("#moves tr").nth(moves + 1).waitFor();
    assert.equal(await page.locator("#board .score").count(), 0);
    await page.click("#take-back");
    await page.locator("#take-back:disabled").waitFor();
    assert.equal(await shownBoard(page), board);
  });

  it("plays on from the board at hand by touch, on a dark phone, and then reviews that game", async (test) => {
    const page = await open(test, ending, { ...PHONE, colorScheme: "dark" });
    assert.deepEqual(await barriers(page), []);
    await page.getByRole("button", { name: "Play", exact: true }).tap();
    assert.deepEqual(await barriers(page), []);
    await page.tap("[name=from][value=here]");
    await page.tap("#play-form .primary");
    await sees(page, "#black", "You");
    for (;;) {
      const next = page.locator("#squares [aria-disabled=false], #review:enabled").first();
      await next.waitFor();
      const [isOver, board] = [await page.isEnabled("#review"), await shownBoard(page)];
      await next.tap();
      if (isOver) break;
      while ((await shownBoard(page)) === board) await page.waitForTimeout(10);
    }
    await sees(page, "#sides", /proven/);
    await page.locator("#moves tr").nth(3).tap();
    assert.ok(await isInView(page, "#squares"));
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
  });
});
