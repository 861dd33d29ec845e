// What the tests of the analysis board stand on: its two hosts, a browser, and a user's acts.
// OUTFLANK names the program, SITE the folder of `scripts/build-site.sh`, and BROWSER a Chromium.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const fromRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const OUTFLANK = process.env.OUTFLANK ?? fromRoot("target/release/outflank");
export const SITE = process.env.SITE ?? fromRoot("dist/site");

export const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };
/** White must pass after the eighth move. */
export const BEFORE_A_PASS = "d3c3b3b2f5a3a1";
/** The start with a disc on a1. No game leads here, so no book knows it, and its analysis is a long search. */
export const OFF_BOOK = `X${"-".repeat(26)}OX------XO${"-".repeat(27)} X`;
export const WIPE_OUT = "e6f4e3f6g5d6e7f5c5";

export const outflank = (words, input) => execFileSync(OUTFLANK, words, { input, encoding: "utf8", maxBuffer: 1 << 26 });
export const jsonLines = (text) => text.trim().split("\n").map((line) => JSON.parse(line));

const scratch = mkdtempSync(join(tmpdir(), "outflank-web-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));
/** An empty folder, which is removed when the tests end. */
export const newFolder = () => mkdtempSync(join(scratch, "folder-"));

/** The library of each server that was given none, by origin, with the last test that used it. */
const ownLibraries = new Map();

/** `outflank web`, on a free port and with a new library, unless `words` name others. */
export async function nativeHost(...words) {
  const given = (option) => (words.includes(option) ? words[words.indexOf(option) + 1] : undefined);
  const library = given("--library") ?? newFolder();
  const defaults = [["--port", "0"], ["--library", library]].filter(([option]) => !given(option)).flat();
  const child = spawn(OUTFLANK, ["web", "--no-open", ...defaults, ...words], { stdio: ["ignore", "pipe", "ignore"] });
  const ended = once(child, "exit");
  const [address] = await Promise.race([once(createInterface(child.stdout), "line"), ended.then(() => assert.fail("the server has ended"))]);
  ownLibraries.set(new URL(address).origin, given("--library") ? undefined : { library });
  return { address, library, pid: child.pid, close: () => (child.kill("SIGKILL"), ended) };
}

/** Tests share a server, and each begins with no games, as it does in a fresh profile on the static site. */
function emptyLibraryFor(test, address) {
  const own = ownLibraries.get(new URL(address).origin);
  if (own?.test && own.test !== test) rmSync(own.library, { recursive: true, force: true, maxRetries: 5 });
  if (own) own.test = test;
}

/** A plain file host, with the site in a folder. `hold` may delay a file, and `alter` may change or remove it. */
export async function staticHost(hold = () => {}, alter = (name, body) => body) {
  const types = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".wasm": "application/wasm" };
  const server = createServer(async (request, response) => {
    const name = new URL(request.url, "http://127.0.0.1").pathname.replace("/othello/", "") || "index.html";
    await hold(name);
    const body = alter(name, await readFile(join(SITE, name)).catch(() => null));
    response.writeHead(body ? 200 : 404, { "Content-Type": types[extname(name)] ?? "application/octet-stream" }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { address: `http://127.0.0.1:${server.address().port}/othello/`, close: () => server.close().closeAllConnections() };
}

export const HOSTS = { native: nativeHost, WebAssembly: staticHost };

export function launch() {
  const executablePath = process.env.BROWSER ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** A page in a fresh profile. The test fails on any uncaught error, and on any request to elsewhere. */
export async function visit(test, browser, address, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...options });
  const faults = [];
  context.on("weberror", (fault) => faults.push(fault.error().stack));
  context.on("request", (request) => request.url().includes(new URL(address).host) || faults.push(request.url()));
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  const page = await context.newPage();
  emptyLibraryFor(test, address);
  await page.goto(address);
  return page;
}

/** Waits until an element's text is this, or matches it. */
export async function sees(page, selector, wanted) {
  const source = wanted instanceof RegExp ? wanted.source : `^${wanted.replace(/[^\w\s]/g, "\\$&")}$`;
  const matches = ([selector, source]) => new RegExp(source).test(document.querySelector(selector)?.textContent.trim());
  await page.waitForFunction(matches, [selector, source]).catch(async () => {
    assert.fail(`${selector} is "${await page.textContent(selector)}", not ${wanted}; notices: ${await page.locator("#notices").allTextContents()}`);
  });
}

export const square = (page, name) => page.locator(`#squares [data-square=${name}]`);

export const paste = (page, text) => page.evaluate((text) => {
  const event = new ClipboardEvent("paste", { bubbles: true, cancelable: true, clipboardData: new DataTransfer() });
  event.clipboardData.setData("text/plain", text);
  document.body.dispatchEvent(event);
}, text);

export const shownBoard = (page) => page.evaluate(() => {
  const squares = Array(64).fill("-");
  for (const { cx, cy, classList } of document.querySelectorAll("#board .stone")) {
    squares[Math.floor(cy.baseVal.value) * 8 + Math.floor(cx.baseVal.value)] = classList.contains("X") ? "X" : "O";
  }
  return squares.join("");
});

/** Waits until the board is that after these moves. */
export async function seesBoard(page, moves) {
  const wanted = outflank(["convert", "--to", "board", moves]).slice(0, 64);
  for (let tries = 0; tries < 400 && (await shownBoard(page)) !== wanted; tries++) await page.waitForTimeout(25);
  assert.equal(await shownBoard(page), wanted);
}

/** Whether an element lies wholly on the screen, and nothing covers its middle. */
export const isInView = (page, selector) => page.locator(selector).first().evaluate((element) => {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  const over = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
  return left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight && element.contains(over);
});

/** What axe-core has against the page as it is. */
export async function barriers(page) {
  await page.evaluate(await readFile(new URL(import.meta.resolve("axe-core/axe.min.js")), "utf8"));
  const { violations } = await page.evaluate(() => globalThis.axe.run());
  return violations.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.target)}`);
}

/** To be run in the page: the last analysis of each position, from its engine. */
export async function solveAll(positions) {
  const { backend } = await import("./backend.js");
  const results = [];
  for (const position of positions) {
    let last;
    await backend.think({ type: "solve", position }, new AbortController().signal, (report) => (last = report.analysis ?? last));
    results.push(last);
  }
  return results;
}

/** A page whose engine never answers, for tests of storage, which would only compete with it. */
export async function visitIdle(test, browser, address, options) {
  const page = await visit(test, browser, `${address}icon.svg`, options);
  await page.context().route(/\/think$|\.packed$/, () => {});
  return page;
}

/** Loads the board in a page, and waits for its first game. */
export async function load(page, address) {
  await page.goto(address);
  await sees(page, "#status", /./);
  return page;
}
