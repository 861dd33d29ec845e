// Learning from a review and playing a level on the analysis board, against both engines.

import assert from "node:assert/strict";
import { it } from "node:test";
import { BEFORE_A_PASS, barriers, isInView, jsonLines, outflank, sees, shownBoard, square } from "./harness.js";
import { BAD_ENDING, challenge, downloaded, exported, menu, review, withBothEngines, withoutScores } from "./player.js";

const POSITION = BAD_ENDING.slice(0, 66);
const marked = (page, kind) => page.locator(`#board .${kind}`).evaluateAll((all) => all.map((it) => it.dataset.square));

withBothEngines((open) => {
  it("hides the answer through any try, key or reload, and then shows it on the board", async (test) => {
    const page = await open(test, BAD_ENDING);
    await review(page);
    await page.locator("#sides button", { hasText: "4. g1" }).click();
    await sees(page, "#comparison", /where a8 gives/);
    await page.keyboard.press("s");
    await page.locator("#comparison").waitFor({ state: "hidden" });
    await page.keyboard.press("s");
    await page.click("#retry");
    await sees(page, "#headline", "Find a better move for White than 4. g1.");
    const board = await shownBoard(page);
    await square(page, "a2").click();
    await sees(page, "#headline", /^a2 loses \d+ discs. There is a better move/);
    for (const key of ["ArrowLeft", "ArrowRight", "End", "ArrowDown", "z"]) await page.keyboard.press(key);
    await square(page, "g1").click();
    await sees(page, "#headline", /^g1 loses 20 discs/);
    await page.reload();
    await sees(page, "#headline", /^g1 loses 20 discs/);
    assert.doesNotMatch(await page.innerText("main"), /a8/);
    assert.deepEqual([await shownBoard(page), await marked(page, "score"), await marked(page, "best")], [board, [], []]);

    await page.click("#answer");
    await sees(page, "#line", /^Best line: a8/);
    assert.deepEqual([await shownBoard(page), await marked(page, "best"), await marked(page, "wrong")], [board, ["a8"], ["g1"]]);
    assert.deepEqual(await barriers(page), []);

    // The link to the game shows its last position, whatever was going on in it.
    await page.evaluate((moves) => (location.hash = new URLSearchParams({ moves })), BAD_ENDING);
    await sees(page, "#place", "10. g8");
  });

  it("counts the mistakes that are tried, ends with the last, and offers no next one that is not there", async (test) => {
    const page = await open(test, BAD_ENDING);
    await review(page);
    await page.click("#mistakes");
    for (const [index, best] of ["g8", "a8", null, "g8", "g8"].entries()) {
      if (index > 0) await page.click("#mistake");
      await sees(page, "#headline", new RegExp(`^Mistake ${index + 1} of 5: Find`));
      await (best ? square(page, best) : page.locator("#answer")).click();
      await sees(page, "#headline", best ? /is the best move/ : /a mistake/);
    }
    await sees(page, "#line", "That was the last. You found 4 of 5.");
    assert.ok(await page.isDisabled("#mistake"));
    await page.click("#leave");
    await page.locator("#moves tr", { hasText: "b1" }).first().click();
    await page.keyboard.press("ArrowRight");
    await page.keyboard.press("Delete");
    await sees(page, "#headline", /^Deleted g1/);
    assert.ok(await page.isDisabled("#mistake"));
  });

  it("gives a hint, and takes back only toward the start", async (test) => {
    const page = await open(test, POSITION);
    await challenge(page, "X");
    await page.click("#hint");
    await sees(page, "#headline", /^The engine would play/);
    const [hint] = await marked(page, "best");
    const [{ moves }] = jsonLines(outflank(["solve", "--multipv", "all", "--format", "jsonl"], POSITION));
    assert.equal(moves.find(({ move }) => move === hint).score, moves[0].score);
    await square(page, hint).click();
    await page.locator("#hint:enabled").waitFor();
    await page.click("#first");
    await sees(page, "#place", "Start");
    assert.ok(await page.isDisabled("#take-back"));
    await page.click("#last");
    await page.click("#take-back");
    await sees(page, "#moves", "");
    await page.click("#undo");
    await sees(page, "#moves", new RegExp(hint));
  });

  it("tells of a pass on the board until the player moves again", async (test) => {
    const page = await withoutScores(open(test, `${BEFORE_A_PASS}c1`));
    await page.click("#pass");
    await sees(page, "#passed", "Black passed");
    await challenge(page, "X");
    await page.locator("#hint:enabled").waitFor();
    await sees(page, "#headline", "You had no move, and passed.");
    assert.ok(await page.isVisible("#passed"));
  });

  it("runs a clock on the player's turn, keeps it over a reload, and ends the game when it runs out", async (test) => {
    const page = await open(test, POSITION);
    await page.clock.install();
    await challenge(page, "X", "10");
    await page.clock.fastForward("05:00");
    // Edits are made in order, so the time is saved once the board has turned.
    await page.click("#turn");
    await page.locator("#squares > :first-child > [data-square=a8]:first-child").waitFor();
    await page.reload();
    await sees(page, "#clock", /^4:/);
    await square(page, "a8").click();
    await page.locator("#moves tr").nth(1).waitFor();
    await page.reload();
    await sees(page, "#clock", /^4:/);
    await page.clock.fastForward("05:00");
    await sees(page, "#result", "White won on time");
    assert.match(await exported(page, "sgf"), /RE\[W\+T/);
  });

  it("turns and mirrors the board with its squares and its picture", async (test) => {
    const page = await withoutScores(open(test, "f5"));
    const topLeft = (name) => page.locator(`#squares > :first-child > [data-square=${name}]:first-child`).waitFor();
    await page.click("#turn");
    await topLeft("a8");
    assert.equal((await shownBoard(page)).slice(24, 48), "---XO--- ---XX--- ---X----".replaceAll(" ", ""));
    await page.click("#mirror");
    await topLeft("a1");
    await page.reload();
    await sees(page, "#place", "1. f5");
    await topLeft("a1");
    assert.deepEqual((await page.locator("#board .label").allTextContents()).slice(0, 4), ["1", "a", "2", "b"]);
    await square(page, "d6").click();
    await sees(page, "#place", "2. d6");
    assert.ok(await isInView(page, "#squares"));

    assert.match(await exported(page, "picture"), /^<svg.*Black 3, White 3.*<circle cx="5" cy="3" r="0.09" fill="#ffd24a"/);
    await menu(page, "Share");
    const [name, png] = await downloaded(page, "#download-picture");
    assert.deepEqual([name, png.toString("latin1", 1, 4), png.readUInt32BE(16)], ["position.png", "PNG", 900]);
    assert.ok(png.length > 20_000, "it is not blank");
  });
});
