// What is particular to each host: the server's guards, and the static site's loading and engine.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile, readdir, stat, writeFile } from "node:fs/promises";
import { request } from "node:http";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, before, describe, it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import {
  OFF_BOOK, OUTFLANK, WIPE_OUT, fromRoot, jsonLines, launch, nativeHost, newFolder, outflank, sees, seesBoard, solveAll, square, staticHost, visit,
} from "./harness.js";

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

describe("outflank web", () => {
  it("answers only its own page, and reads no file that a request names", async (test) => {
    const host = await nativeHost();
    test.after(host.close);
    const { hostname, port, pathname: token, origin } = new URL(host.address);
    const status = async (path, headers, body) => {
      const sent = request({ hostname, port, path, headers, method: body ? "POST" : "GET", agent: false }).on("error", () => {});
      const [response] = await once(sent.end(body), "response");
      return response.resume().statusCode;
    };
    assert.equal(hostname, "127.0.0.1");
    assert.equal(await status(token, { origin }), 200);
    assert.equal(await status("/"), 403);
    assert.equal(await status(`/${"0".repeat(32)}/answer`, {}, "{}"), 403);
    assert.equal(await status(token, { host: `rebound.example:${port}` }), 403);
    assert.equal(await status(`${token}answer`, { origin: "http://other.example" }, "{}"), 403);
    assert.equal(await status(`${token}answer`, { origin: "null" }, "{}"), 403);
    for (const name of ["../Cargo.toml", "%2e%2e/Cargo.toml", "package.json"]) assert.equal(await status(token + name), 404);
    assert.equal(await status(`${token}think`, {}, " ".repeat(1 + (1 << 20))), 413);
    for (const type of ["find", "find_file"]) assert.equal(await status(`${token}library`, {}, JSON.stringify({ type, id: "../lock" })), 422);
  });

  it("goes on answering while uploads stall", async (test) => {
    const host = await nativeHost();
    test.after(host.close);
    await Promise.all(Array.from({ length: 20 }, async () => {
      const headers = { "Content-Length": 1 << 20, Expect: "100-continue" };
      const upload = request(`${host.address}answer`, { method: "POST", headers, agent: false }).on("error", () => {});
      // The server says this when it begins to read the body.
      await once(upload, "continue", { signal: AbortSignal.timeout(20_000) });
      upload.write("{");
    }));
    assert.equal((await fetch(host.address, { signal: AbortSignal.timeout(20_000) })).status, 200);
  });

  it("by default gives the browser no token as an argument, and keeps games in the data folder", { skip: process.platform !== "linux" }, async (test) => {
    const home = newFolder();
    await writeFile(join(home, "xdg-open"), `#!/bin/sh\necho "$@" >"$HOME/draft" && mv "$HOME/draft" "$HOME/arguments"\n`, { mode: 0o755 });
    const env = { HOME: home, TMPDIR: home, PATH: `${home}:${process.env.PATH}` };
    const server = spawn(OUTFLANK, ["web", "--port", "0", "f5"], { env, stdio: ["ignore", "pipe", "ignore"] });
    test.after(() => server.kill());
    const [address] = await once(createInterface(server.stdout), "line");
    for (let tries = 0; tries < 1000 && !existsSync(join(home, "arguments")); tries++) await sleep(25);
    const argument = (await readFile(join(home, "arguments"), "utf8")).trim();
    assert.ok(!argument.includes(new URL(address).pathname.slice(1, -1)), argument);
    assert.equal((await stat(argument)).mode & 0o077, 0);

    const page = await browser.newPage();
    test.after(() => page.close());
    await page.goto(`file://${argument}`, { waitUntil: "commit" });
    await page.waitForURL(address);
    await seesBoard(page, "f5");
    assert.ok(!existsSync(argument));
    assert.equal((await readdir(join(home, ".local/share/outflank/games"))).filter((name) => name.endsWith(".sgf")).length, 1);
  });

  it("opens the file that it was given, and stops searching when the tab is closed", async (test) => {
    const host = await nativeHost(`${OFF_BOOK} f5d6c3`);
    test.after(host.close);
    const page = await visit(test, browser, host.address);
    await seesBoard(page, `${OFF_BOOK} f5d6c3`);
    const busyTicks = async () => {
      const ticks = async () => Number((await readFile(`/proc/${host.pid}/stat`, "utf8")).split(" ")[13]);
      const earlier = await ticks();
      await sleep(500);
      return (await ticks()) - earlier;
    };
    await sees(page, "#engine-state", /depth/);
    assert.ok((await busyTicks()) > 0);
    await page.close();
    let ticks = Infinity;
    for (let tries = 0; tries < 10 && ticks > 0; tries++) ticks = await busyTicks();
    assert.equal(ticks, 0);
  });

  it("leaves the game to be saved after it has ended", async (test) => {
    const host = await nativeHost(`${OFF_BOOK} f5d6`);
    const page = await visit(test, browser, host.address);
    await sees(page, "#engine-state", /depth/);
    host.close();
    await sees(page, "#engine-state", "The engine has stopped");
    await square(page, "c3").click();
    await sees(page, "#notices", /does not answer/);
    await page.getByRole("button", { name: "Share" }).click();
    assert.match(await page.inputValue("#exported"), /;B\[f5\];W\[d6\]/);
  });
});

describe("the static site", () => {
  it("has a working board while the weights load, and works offline afterwards", async (test) => {
    let release;
    const released = new Promise((resolve) => (release = resolve));
    const host = await staticHost((name) => name.endsWith(".packed") && released);
    test.after(host.close);
    const page = await visit(test, browser, host.address);
    await sees(page, "#engine-state", /Loading/);
    await square(page, "f5").click();
    await seesBoard(page, "f5");
    release();
    await sees(page, "#lines", /d6/);

    await page.evaluate(() => navigator.serviceWorker.ready);
    host.close();
    await page.reload();
    await square(page, "d6").click();
    await seesBoard(page, "f5d6");
    await sees(page, "#lines", /c3/);
  });

  it("gives notice of a new release, and gives way to another site on its port", async (test) => {
    let alter = (name, body) => body;
    const host = await staticHost(undefined, (name, body) => alter(name, body));
    test.after(host.close);
    const page = await visit(test, browser, `${host.address}#moves=${WIPE_OUT}`);
    await page.evaluate(() => navigator.serviceWorker.ready);

    const changes = { "service-worker.js": ['RELEASE = "', 'RELEASE = "next '], "index.html": ["<title>", '<meta id="next-release"><title>'] };
    alter = (name, body) => (changes[name] ? String(body).replace(...changes[name]) : body);
    await page.reload();
    await sees(page, "#update", /new release/);
    assert.equal(await page.locator("#next-release").count(), 0);
    await page.click("#update .primary");
    await page.locator("#next-release").waitFor({ state: "attached" });
    await seesBoard(page, WIPE_OUT);

    const otherSite = { "index.html": '<body><script src="main.js"></script>', "main.js": 'document.body.textContent = "Another site";' };
    alter = (name) => otherSite[name];
    await page.reload();
    await sees(page, "body", "Another site");
    assert.deepEqual(await page.evaluate(async () => [await navigator.serviceWorker.getRegistrations(), await caches.keys()]), [[], []]);
  });

  it("gives the native scores and node counts", async (test) => {
    const host = await staticHost();
    test.after(host.close);
    const page = await visit(test, browser, `${host.address}#moves=e6f4e3f6g5d6e7f5c5`);
    const boards = outflank(["convert", "--to", "board", "--every-position", fromRoot("tests/fixtures/version2.games")]).split("\n");
    const endings = boards.filter((board) => board.split("-").length === 19).slice(0, 12);
    const inBrowser = await page.evaluate(solveAll, endings);
    const native = jsonLines(outflank(["solve", "--threads", "1", "--format", "jsonl"], endings.join("\n")));
    const essence = ({ score, nodes, pv }) => ({ score, nodes, pv });
    assert.equal(native.length, 12);
    assert.deepEqual(inBrowser.map(essence), native.map(essence));
  });
});
