// What is particular to each host: the server's guards, and the static site's loading and engine.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { request } from "node:http";
import { after, before, describe, it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fromRoot, jsonLines, launch, nativeHost, outflank, sees, seesBoard, solveAll, square, staticHost, visit } from "./harness.js";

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
  });

  it("opens the file that it was given, and stops searching when the tab is closed", async (test) => {
    const host = await nativeHost("f5d6c3");
    test.after(host.close);
    const page = await visit(test, browser, host.address);
    await seesBoard(page, "f5d6c3");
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
    const host = await nativeHost("f5d6");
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
    await sees(page, "#engine-state", /depth/);

    await page.evaluate(() => navigator.serviceWorker.ready);
    host.close();
    await page.reload();
    await square(page, "d6").click();
    await seesBoard(page, "f5d6");
    await sees(page, "#engine-state", /depth/);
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
