// What the tests of the board's own features share: both engines, and the acts of a player.

import { readFile } from "node:fs/promises";
import { after, before, describe } from "node:test";
import { HOSTS, launch, sees, visit } from "./harness.js";

/** Twelve empties, so that every verdict is proven. Its mistakes are 3. b1, 4. g1, 6. a2, 8. a4 and 9. a8. */
export const BAD_ENDING = "--OOOO---XXXXXX-XXXOOXXX-XOXXOXXXXXXXXXOOXOOOXXO-OOOOOXO-OOXOO-O X a7a1b1g1h1a2h2a4a8g8";

/** Declares tests for each engine. They get `open`, which gives a page with a game, and `visit`. */
export function withBothEngines(declare) {
  for (const [name, start] of Object.entries(HOSTS)) describe(`with the ${name} engine`, () => {
    let browser, host;
    before(async () => ([browser, host] = await Promise.all([launch(), start()])));
    after(() => Promise.all([browser.close(), host.close()]));
    const open = async (test, text, options) => {
      const page = await visit(test, browser, host.address + (text ? `#${new URLSearchParams({ moves: text })}` : ""), options);
      await sees(page, "#status", /./);
      return page;
    };
    declare(open, (test, address) => visit(test, browser, address));
  });
}

/** Switches the scores off, so that the engine leaves the processor to the test. */
export async function withoutScores(opening) {
  const page = await opening;
  await page.keyboard.press("s");
  return page;
}

export const menu = (page, name) => page.locator("#menu").getByRole("button", { name, exact: true }).click();

export async function exported(page, format) {
  await menu(page, "Share");
  await page.selectOption("#format", format);
  await page.waitForFunction(() => document.querySelector("#exported").value);
  const text = await page.inputValue("#exported");
  await page.keyboard.press("Escape");
  return text.trim();
}

/** The name and the bytes of the file that a button gives. */
export async function downloaded(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click(button)]);
  return [download.suggestedFilename(), await readFile(await download.path())];
}

/** Drops files, which are given as an object from names to bytes. */
export const drop = (page, files) => page.evaluate((files) => {
  const dataTransfer = new DataTransfer();
  for (const [name, bytes] of files) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}, Object.entries(files).map(([name, bytes]) => [name, [...Buffer.from(bytes)]]));

/** Begins a game from the board at hand. */
export async function challenge(page, person, minutes = "") {
  await menu(page, "Play");
  await page.check(`[name=person][value=${person}]`);
  await page.check("[name=from][value=here]");
  await page.selectOption("[name=minutes]", minutes);
  await page.click("#play-form .primary");
  await sees(page, "h1", /You/);
}

export async function review(page) {
  await page.click("#review");
  await page.locator("#mistakes:enabled").waitFor();
}
