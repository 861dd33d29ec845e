// Changing a game on the analysis board, and bringing one in, against both engines.

import assert from "node:assert/strict";
import { it } from "node:test";
import { PHONE, barriers, isInView, outflank, paste, sees, seesBoard, square } from "./harness.js";
import { BAD_ENDING, downloaded, drop, exported, menu, review, withBothEngines, withoutScores } from "./player.js";

const seesComment = (page, text) => page.waitForFunction((text) => document.querySelector("#comment").value === text, text);

withBothEngines((open) => {
  it("undoes and redoes moves, a deletion, the main line, comments and marks, also after a reload", async (test) => {
    const page = await withoutScores(open(test, "(;GM[2]RE[W+R];B[f5];W[d6];B[c3])"));
    const original = await exported(page, "sgf");
    await page.keyboard.press("Backspace");
    await page.keyboard.press("Backspace");
    await seesBoard(page, "f5");
    assert.ok(await page.isDisabled("#undo"));

    await page.keyboard.type("f6u");
    await sees(page, "#explanation", /recorded result: White won by resignation/);
    await page.locator("#comment").pressSequentially("<b>Bold</b> z");
    await page.click("#marks [value='!?']");
    await sees(page, "#place", "2. f6!?");
    const edited = await exported(page, "sgf");
    assert.match(edited, /W\[f6\].*C\[<b>Bold<\/b> z\].*B\[c3\]C\[.*White won by resignation/);
    await page.keyboard.press("ArrowLeft");
    await page.keyboard.press("Delete");
    await sees(page, "#headline", "Deleted f5 and 3 moves after it.");

    await page.reload();
    await page.click("#undo");
    await page.click("#moves button.commented");
    await seesComment(page, "<b>Bold</b> z");
    for (const key of ["z", "Control+z", "z", "z"]) await page.keyboard.press(key);
    await page.locator("#undo:disabled").waitFor();
    assert.equal(await exported(page, "sgf"), original);
    await page.reload();
    await page.click("#redo");
    for (const key of ["y", "Control+y", "Control+Shift+z"]) await page.keyboard.press(key);
    await sees(page, "#place", "2. f6!?");
    assert.equal(await exported(page, "sgf"), edited);
  });

  it("keeps a board that is being set up, with its undo, when the dialog is closed and the page reloaded", async (test) => {
    const page = await withoutScores(open(test));
    const seesStones = (count) => page.waitForFunction((count) => document.querySelectorAll("#setup-board .stone").length === count, count);
    await menu(page, "New");
    for (const name of ["a1", "b1", "c1"]) await page.click(`#setup-squares [data-square=${name}]`);
    await page.click("#setup-empty");
    await seesStones(0);
    await page.keyboard.press("Control+z");
    await seesStones(7);
    await page.reload();
    await menu(page, "New");
    await seesStones(7);
    await page.click("#setup-undo");
    await page.click("#setup-form .primary");
    await sees(page, "#count-X", "4");
    await menu(page, "New");
    await seesStones(4);
    await page.click("#setup-undo");
    await seesStones(6);
  });

  it("keeps every control in its place on a phone, with the current move in view", async (test) => {
    const page = await open(test, BAD_ENDING, PHONE);
    const places = () => page.locator("#strip button, .toolbar button, #squares").evaluateAll((all) =>
      all.map((it) => `${it.id} ${[it.getBoundingClientRect().x, it.getBoundingClientRect().y + scrollY, it.offsetWidth, it.offsetHeight]}`));
    const before = await places();
    await review(page);
    const acts = [
      ["#mistake", "#place", "3. b1"], ["#retry", "#headline", /^Find/], ["#answer", "#comparison", /^Loses/], ["#leave", "#leave", ""],
      ["#squares [data-square=g8]", "#place", "3. g8"], ["#promote", "#result", "\u2013"], ["#delete", "#headline", /^Deleted/], ["#first", "#place", "Start"],
    ];
    for (const [control, part, text] of acts) {
      await page.tap(control);
      await sees(page, part, text);
      assert.ok(await isInView(page, "#place"));
      await page.evaluate(() => scrollTo(0, 0));
      assert.deepEqual(await places(), before, control);
      if (part === "#headline") assert.ok(await isInView(page, part), control);
    }

    // The second click of two, of which the first has closed a dialog.
    await page.tap("#next");
    await menu(page, "Help");
    await page.click("#help-dialog [data-closes]");
    await page.hover("#delete");
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    await page.keyboard.press("ArrowRight");
    await sees(page, "#place", "2. a1");
  });

  it("keeps a comment that was typed while the study did not answer", async (test) => {
    const page = await withoutScores(open(test, "f5"));
    await page.evaluate(async () => {
      const { backend } = await import("./backend.js");
      const { answer } = backend;
      backend.answer = () => Promise.reject(new Error("It does not answer."));
      globalThis.recover = () => (backend.answer = answer);
    });
    await page.fill("#comment", "Typed in vain?");
    await sees(page, "#notices", /does not answer/);
    const mayClose = () => page.evaluate(() => dispatchEvent(new Event("beforeunload", { cancelable: true })));
    assert.equal(await mayClose(), false);
    await page.evaluate(() => void globalThis.recover());
    await page.click("#turn");
    await page.locator("#moves .commented").waitFor();
    assert.match(await exported(page, "sgf"), /C\[Typed in vain\?\]/);
    assert.equal(await mayClose(), true);
  });

  it("takes the text of a paste that has a picture too, as a word processor's does", async (test) => {
    const page = await withoutScores(open(test, "", { permissions: ["clipboard-read", "clipboard-write"] }));
    await page.evaluate(async () => {
      const picture = await new Promise((resolve) => document.createElement("canvas").toBlob(resolve));
      await navigator.clipboard.write([new ClipboardItem({ "text/plain": new Blob(["f5d6"], { type: "text/plain" }), "image/png": picture })]);
    });
    await page.keyboard.press("Control+v");
    await seesBoard(page, "f5d6");
    await page.press("#comment", "Control+v");
    await seesComment(page, "f5d6");
  });

  it("downloads a game with its review as annotations", async (test) => {
    const page = await open(test, BAD_ENDING);
    await review(page);
    await page.fill("#comment", "A narrow escape.");
    await page.locator("#moves .commented").waitFor();
    await menu(page, "Share");
    await page.selectOption("#format", "reviewed_pgn");
    await page.waitForFunction(() => document.querySelector("#exported").value.includes("[Result"));
    const [name, bytes] = await downloaded(page, "#download");
    const sgf = outflank(["convert", "--to", "sgf"], bytes).replaceAll("\n", " ");
    assert.match(name, /\.pgn$/);
    assert.match(sgf, /W\[g1\].*outflank: blunder.*Loses 20 discs.*A narrow escape.*outflank: better/);
  });

  it("opens all the files of a drop, with WTHOR's names", async (test) => {
    const page = await withoutScores(open(test));
    const header = [20, 24, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 8, 0, 0, 0];
    const names = (length, ...all) => [...header, ...Buffer.from(all.map((name) => name.padEnd(length, "\0")).join(""), "latin1")];
    await drop(page, {
      "WTHOR.JOU": names(20, "Ren\u00e9", "Bo"),
      "WTH_2024.wtb": [...header, 0, 0, 0, 0, 1, 0, 40, 40, 56, ...Array(59).fill(0)],
      "WTHOR.TRN": names(26, "Paris"),
      "club.txt": "c4\nf5f5\n",
    });
    await sees(page, "#notices", /club.txt: line 2/);
    assert.deepEqual(await page.locator("#games option").allTextContents(), ["1. Ren\u00e9 against Bo, 40-24 (Paris)", "2. c4, unfinished"]);

    await page.focus("#games");
    await page.keyboard.press("ArrowLeft");
    await sees(page, "#place", "Start");
    await page.keyboard.press("ArrowDown");
    await seesBoard(page, "c4");
  });

  it("uses an encoding for one file only, and gives advice in the page's own words", async (test) => {
    const page = await withoutScores(open(test));
    const choose = (text, encoding) => page.setInputFiles("#file", { name: "a.sgf", mimeType: "text/plain", buffer: Buffer.from(text, encoding) });
    await menu(page, "Open");
    assert.deepEqual(await barriers(page), []);
    await choose("(;GM[2]PB[Zo\u00eb];B[f5])", "latin1");
    await sees(page, "#notices", /damaged; choose the file's encoding under Open/);
    await menu(page, "Open");
    await page.fill("#hint-encoding", "windows-1252");
    await choose("(;GM[2]PB[Zo\u00eb];B[f5])", "latin1");
    await sees(page, "#black", "Zo\u00eb");
    await menu(page, "Open");
    await choose("(;GM[2]PB[Ren\u00e9];B[f5])", "utf8");
    await sees(page, "#black", "Ren\u00e9");
    await paste(page, BAD_ENDING.slice(0, 64));
    await sees(page, "#notices", /side to move missing.* choose the side to move under Open/);
  });

  it("opens a large paste at once, and keeps it out of the text field", async (test) => {
    const page = await withoutScores(open(test, "", { permissions: ["clipboard-read", "clipboard-write"] }));
    await menu(page, "Open");
    await page.evaluate((text) => navigator.clipboard.writeText(text), `${BAD_ENDING}\n`.repeat(300));
    await page.press("#pasted", "Control+v");
    await page.locator("#games option").nth(299).waitFor({ state: "attached" });
    assert.equal(await page.inputValue("#pasted"), "");
    await page.click("#first");
    await square(page, "a8").click();
    await sees(page, "#place", "1. a8");
  });
});
