// The main flows in Safari's engine, as WebKitGTK has it. It needs WebKitWebDriver and Xvfb.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { createInterface } from "node:readline";
import { after, before, describe, it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { HOSTS, OFF_BOOK, WIPE_OUT, newFolder } from "./harness.js";

const PATIENCE_MILLISECONDS = 60_000;
const POLL_MILLISECONDS = 25;

/** Tries until `attempt` no longer throws. */
async function eventually(attempt) {
  for (const end = Date.now() + PATIENCE_MILLISECONDS; ; await sleep(POLL_MILLISECONDS)) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > end) throw error;
    }
  }
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

let screen, driver, session;

/** A command of the WebDriver protocol. */
async function command(path, body, method = "POST") {
  const response = await fetch(session + path, { method, body: body && JSON.stringify(body) });
  const { value } = await response.json();
  assert.ok(response.ok, `${path}: ${value?.error}: ${value?.message}`);
  return value;
}

before(async () => {
  screen = spawn("Xvfb", ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x900x24"], { stdio: ["ignore", "pipe", "ignore"] });
  const [[display], port] = await Promise.all([once(createInterface(screen.stdout), "line"), freePort()]);
  const env = { PATH: process.env.PATH, HOME: newFolder(), DISPLAY: `:${display}`, WEBKIT_DISABLE_COMPOSITING_MODE: "1" };
  driver = spawn("WebKitWebDriver", [`--port=${port}`], { env, stdio: "ignore" });
  session = `http://127.0.0.1:${port}`;
  await eventually(() => command("/status", undefined, "GET"));
  const timeouts = { script: PATIENCE_MILLISECONDS };
  session += `/session/${(await command("/session", { capabilities: { alwaysMatch: { timeouts } } })).sessionId}`;
  await command("/window/rect", { width: 1200, height: 850 });
});
after(() => command("", undefined, "DELETE").finally(() => [driver, screen].forEach((child) => child?.kill())));

const evaluate = (script, ...args) => command("/execute/sync", { script: `return (${script})(...arguments)`, args });
const textOf = (selector) => evaluate((selector) => document.querySelector(selector).textContent.trim(), selector);
const sees = (selector, wanted) => eventually(async () => assert.match(await textOf(selector), wanted));
const seesMove = (move) => eventually(async () => assert.equal(await evaluate(() => document.querySelector("#board .last").dataset.square), move));
const click = (selector) => eventually(async () => {
  const [element] = Object.values(await command("/element", { using: "css selector", value: selector }));
  await command(`/element/${element}/click`, {});
});
const type = (keys) => command("/actions", {
  actions: [{ type: "key", id: "keys", actions: [...keys].flatMap((value) => [{ type: "keyDown", value }, { type: "keyUp", value }]) }],
});
const drop = (text) => evaluate((text) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], "games.txt"));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}, text);

/** To be run in the page: stops one endless search after another, until one goes on, and counts them. */
async function countStops(position, searches, patience) {
  const { backend } = await import(new URL("backend.js", location.href));
  const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
  for (let count = 0; count < searches; count++) {
    const work = new AbortController();
    let over;
    await new Promise((onReport) => (over = backend.think({ type: "analyse", position, seconds: null }, work.signal, onReport)));
    // The stops fall at all moments between two of the worker's looks.
    await pause(count % 25);
    work.abort();
    if (await Promise.race([over.then(() => false), pause(patience).then(() => true)])) return count;
  }
  return searches;
}

for (const [name, start] of Object.entries(HOSTS)) describe(`in WebKit with the ${name} engine`, () => {
  let host;
  before(async () => (host = await start()));
  after(() => command("/url", { url: "about:blank" }).finally(host.close));

  it("analyses, keeps an edit over a reload, reviews, lists its games and plays", async () => {
    await command("/url", { url: `${host.address}#moves=f5` });
    await click("#squares [data-square=d6][aria-disabled=false]");
    await seesMove("d6");
    await sees("#lines", /c3/);
    await command("/refresh", {});
    await seesMove("d6");
    await type("z");
    await seesMove("f5");

    await drop(WIPE_OUT);
    await click("#review");
    await sees("#sides", /lost .* discs/i);
    await click("[data-opens=open-dialog]");
    await sees("#library-count", /^2 games$/);
    await click("#open-dialog [data-closes]");

    await click("[data-opens=play-dialog]");
    await click("#play-form .primary");
    await sees("#black", /You/);
    await click("#squares [data-square=f5][aria-disabled=false]");
    await sees("#count-O", /^3$/);
    assert.equal(await textOf("#notices"), "");
  });

  it("takes more changes than the history does at once", async () => {
    await command("/url", { url: host.address });
    await sees("#status", /./);
    const games = Array.from({ length: 21 }, (_, index) => `(;GM[2]PB[Player ${index + 1}];B[f5])`);
    await drop(games.join("\n"));
    await sees("#black", /^Player 1$/);
    await evaluate(() => document.querySelector("#show-scores").click());
    // Each change of the switch is a change to the history too, and far quicker than a step.
    await evaluate(() => Array.from({ length: 200 }, () => document.querySelector("#show-scores").click()));
    await type("n".repeat(20));
    await sees("#black", /^Player 21$/);
    assert.equal(await textOf("#notices"), "");
    const { id } = await eventually(() => evaluate(async () => {
      const { library } = (await import(new URL("backend.js", location.href))).backend;
      return (await library.list("games")).entries.find(({ title }) => title.startsWith("Player 21 "));
    }));
    await eventually(async () => assert.equal(await evaluate(() => history.state.game), id));
  });

  if (name === "WebAssembly") it("misses no request to stop", async () => {
    await command("/url", { url: `${host.address}#moves=${WIPE_OUT}` });
    await sees("#status", /wins/);
    const searches = 100;
    assert.equal(await evaluate(countStops, OFF_BOOK, searches, 10_000), searches);
  });
});
