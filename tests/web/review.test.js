// The page of `review --html`, on the screens and with the habits that readers have.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, it } from "node:test";
import { pathToFileURL } from "node:url";
import { PHONE, WIPE_OUT, barriers, fromRoot, isInView, launch, outflank, sees, shownBoard, visit } from "./harness.js";

const folder = mkdtempSync(join(tmpdir(), "review-"));
const file = join(folder, "review.html");
const address = pathToFileURL(file).href;
let browser;

before(async () => {
  const games = readFileSync(fromRoot("tests/review_page.ggf"), "utf8")
    + outflank(["convert", "--to", "ggf"], WIPE_OUT)
    + outflank(["convert", "--to", "ggf"], "(;GM[2]EV[Club night]DT[2024-05-01]RE[W+T];B[f5];W[d6];B[c3])");
  outflank(["review", "--depth", "2", "--solve-from", "12", "--html", file], games);
  browser = await launch();
});
after(() => Promise.all([browser.close(), rmSync(folder, { recursive: true })]));

it("counts discs, explains the result, and names the occasion and the costliest move", async (test) => {
  const page = await visit(test, browser, `${address}#game=3&step=9`);
  assert.deepEqual(await page.locator(".count").allTextContents(), ["13", "0"]);
  await sees(page, "#explanation", /13-0, and the winner gets the 51 empty squares/);
  await page.keyboard.press("n");
  await sees(page, "#result", "White won on time");
  await sees(page, "#occasion", /Club night, 2024.05.01/);
  await page.keyboard.type("ppp");
  await page.locator("#moves tr", { hasText: "costliest" }).click();
  await sees(page, "#headline", /costliest/);
  assert.deepEqual(await barriers(page), []);
});

it("keeps its place over a reload and Back, and steps while the picker has the focus", async (test) => {
  const page = await visit(test, browser, address);
  const place = async () => [await page.locator("#games").evaluate((it) => it.selectedIndex), await shownBoard(page)];
  await page.selectOption("#games", { index: 3 });
  await page.click("#next");
  const left = await place();
  await page.goto("about:blank");
  await page.goBack();
  assert.deepEqual(await place(), left);
  await page.reload();
  assert.deepEqual(await place(), left);
  await page.locator("#games").press("ArrowLeft");
  assert.deepEqual([(await place())[0], new URL(page.url()).hash], [3, "#game=4&step=0"]);
  await page.locator("#games").press("Home");
  assert.equal((await place())[0], 0);
});

it("selects the row of a double click, and has the graph's cursor at the board", async (test) => {
  const page = await visit(test, browser, `${address}#game=1&step=0`);
  const [cursor, plot] = await Promise.all(["#cursor", "#graph .plot"].map((it) => page.locator(it).evaluate((it) => it.getBBox().x)));
  assert.equal(cursor, plot);
  await page.locator("#moves tr").nth(20).dblclick();
  assert.equal(new URL(page.url()).hash, "#game=1&step=20");
});

it("offers the next mistake only if there is another", async (test) => {
  const page = await visit(test, browser, `${address}#game=1`);
  assert.ok(await page.isEnabled("#mistake"));
  await page.selectOption("#games", { index: 3 });
  assert.ok(await page.isDisabled("#mistake"));
});

it("prints every move, the graph and diagrams of the mistakes, dark on white and without buttons", async (test) => {
  const page = await visit(test, browser, `${address}#game=1`, { colorScheme: "dark" });
  await page.emulateMedia({ media: "print" });
  const scrolled = await page.locator("body, #story, #list").evaluateAll((all) => all.filter((it) => it.scrollHeight > it.clientHeight + 1).length);
  assert.equal(scrolled, 0);
  assert.equal(await page.locator("#strip button:visible, #mistake:visible, #games:visible").count(), 0);
  assert.equal(await page.locator("#diagrams .best:visible").count(), await page.locator("#sides button").count());
  assert.equal(await page.locator("body").evaluate((it) => getComputedStyle(it).backgroundColor), "rgb(255, 255, 255)");
  const pages = (await page.pdf({ format: "A4" })).toString("latin1").match(/\/Type \/Page\b/g).length;
  assert.ok(pages <= 2, `${pages}`);
});

for (const [width, height] of [[360, 640], [390, 844], [844, 390], [1366, 625]]) {
  it(`fits ${width} by ${height} pixels`, async (test) => {
    const page = await visit(test, browser, `${address}#game=3`, { ...(width < 1000 ? PHONE : {}), viewport: { width, height } });
    assert.ok(await isInView(page, "#board") && await isInView(page, "#comparison"));
    const labels = await page.locator("#graph text, #board text").evaluateAll((all) => all.map((it) => it.getBoundingClientRect().height));
    assert.ok(Math.min(...labels) >= 11, `${Math.min(...labels)}`);
    await page.locator("#moves tr").nth(7).click();
    assert.ok(await isInView(page, "#board") && await isInView(page, "#moves .current td:nth-child(5)"));
  });
}
