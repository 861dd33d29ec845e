// The library of games: what both hosts promise, and what is particular to files and to IndexedDB.

import assert from "node:assert/strict";
import { mkdir, readFile, readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";
import {
  HOSTS, PHONE, WIPE_OUT, barriers, fromRoot, isInView, launch, load, nativeHost, newFolder, outflank, paste, sees, seesBoard, square, staticHost,
  visitIdle,
} from "./harness.js";

const ANN = "(;GM[2]PB[\u00c5sa]PW[Bo]EV[Club night];B[f5];W[d6];B[c3])\n";
/** The file that was opened, twice, in the browser that `browser1.json` is from. */
const CLUB = `${ANN}(;GM[2]PB[Cy]PW[Di];B[f5];W[f6])\n(;GM[2]PB[Ed]PW[Flo];B[f5];W[f4])\n`;

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const choose = (page, text) => page.setInputFiles("#file", { name: "club.sgf", mimeType: "text/plain", buffer: Buffer.from(text) });
const comeBackTo = (page) => page.evaluate(() => dispatchEvent(new Event("focus")));
const transcripts = (sgf) => outflank(["convert", "--to", "transcript"], sgf).trim().split("\n").sort();
const sgfFiles = async (folder) => (await readdir(folder)).filter((name) => name.endsWith(".sgf"));

/** Plays the last of these moves. */
async function playTo(page, moves) {
  await square(page, moves.slice(-2)).click();
  await seesBoard(page, moves);
}

async function pasteGame(page, moves) {
  await paste(page, moves);
  await seesBoard(page, moves);
}

async function downloaded(page, selector) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click(selector)]);
  return readFile(await download.path(), "utf8");
}

/** The main lines of all the games, by Download all. */
async function allGames(page) {
  await press(page, "Open");
  const sgf = await downloaded(page, "#download-all");
  await page.keyboard.press("Escape");
  return transcripts(sgf);
}

/** To be run in the page: makes the database of a fixture. */
async function fillDatabase({ name, version, stores }) {
  const request = indexedDB.open(name, version);
  request.onupgradeneeded = () => {
    for (const [store, { keyPath, indexes, records, keys }] of Object.entries(stores)) {
      const made = request.result.createObjectStore(store, { keyPath });
      for (const index of indexes) made.createIndex(index, index);
      records.forEach((record, place) => made.put(record, keys?.[place]));
    }
  };
  await new Promise((resolve) => (request.onsuccess = resolve));
  request.result.close();
}

const fixture = async (name) => JSON.parse(await readFile(fromRoot(`tests/fixtures/${name}`), "utf8"));

/** To be run in the page: how many games and files the database of 79f1694 holds. */
async function countEarlier() {
  const settled = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const database = await settled(indexedDB.open("outflank"));
  return Promise.all(["games", "files"].map((name) => settled(database.transaction(name).objectStore(name).count())));
}

/** Makes the library refuse every game as a full disk does, and gives a function that ends that. */
const FILL_UP = {
  async native(page, { library }) {
    const lock = join(library, ".outflank", "lock");
    await rm(lock, { force: true });
    await mkdir(lock, { recursive: true });
    return () => rm(lock, { recursive: true });
  },
  async WebAssembly(page) {
    const fail = () => {
      const { put } = IDBObjectStore.prototype;
      IDBObjectStore.prototype.put = function (...values) {
        if (localStorage.isFull && this.name === "entries") throw new DOMException("", "QuotaExceededError");
        return put.apply(this, values);
      };
    };
    await Promise.all([page.addInitScript(fail), page.evaluate(fail), page.evaluate(() => (localStorage.isFull = "yes"))]);
    return () => page.evaluate(() => localStorage.clear());
  },
};

for (const [name, start] of Object.entries(HOSTS)) describe(`the library with the ${name} engine`, () => {
  let host;
  before(async () => (host = await start()));
  after(() => host.close());
  const open = async (test, moves, options) => load(await visitIdle(test, browser, host.address, options), `${host.address}#moves=${moves}`);

  it("searches by name, downloads all games, and restores a deleted one with its history", async (test) => {
    const page = await open(test, "f5", PHONE);
    await choose(page, ANN);
    await seesBoard(page, "f5d6c3");
    await playTo(page, "f5d6c3d3");
    await pasteGame(page, WIPE_OUT);
    assert.deepEqual(await allGames(page), [WIPE_OUT, "f5", "f5d6c3d3"]);

    await press(page, "Open");
    await sees(page, "#library-count", "3 games");
    await page.fill("#library-search", "CLUB asa");
    await sees(page, "#library-count", "1 of 3 games");
    assert.deepEqual(await barriers(page), []);
    const mover = page.locator("#library button + button");
    for (const label of ["Undo", "Delete", "Undo"]) {
      await mover.click();
      await sees(page, "#library button + button", label);
    }
    assert.deepEqual(transcripts(await downloaded(page, "#download-all")), [WIPE_OUT, "f5"]);

    await page.reload();
    await seesBoard(page, WIPE_OUT);
    await press(page, "Open");
    await page.click("#switch-shelf");
    await sees(page, "#library-count", "1 game");
    await mover.click();
    await sees(page, "#library small", "Restored");
    await page.click("#library button");
    await seesBoard(page, "f5d6c3d3");
    await page.keyboard.press("z");
    await seesBoard(page, "f5d6c3");

    await press(page, "Open");
    await mover.last().click();
    await sees(page, "#library li:last-child small", "Deleted");
    await page.click("#switch-shelf");
    await sees(page, "#library-count", "1 game");
    page.once("dialog", (question) => question.accept());
    await page.click("#empty-deleted");
    await sees(page, "#library-count", "0 games");
  });

  it("finds the work on a file that is opened again, even after the file has grown", async (test) => {
    const page = await open(test, "f5");
    await choose(page, ANN);
    await seesBoard(page, "f5d6c3");
    await playTo(page, "f5d6c3d3");
    for (const text of [ANN, CLUB]) {
      await pasteGame(page, "f5");
      await choose(page, text);
      await seesBoard(page, "f5d6c3d3");
      await sees(page, "#notices", /changes that you made before/);
    }
    assert.deepEqual(await allGames(page), ["f5", "f5d6c3d3"]);
    await press(page, "Open the original");
    await seesBoard(page, "f5d6c3");
    assert.deepEqual(await allGames(page), ["f5", "f5d6c3", "f5d6c3d3"]);

    await page.goto(`${host.address}#moves=f5`);
    await seesBoard(page, "f5");
    assert.deepEqual(await allGames(page), ["f5", "f5d6c3", "f5d6c3d3"]);
  });

  it("shows a link's own position each time, offers the work on it, and adds only one copy", async (test) => {
    const page = await open(test, "f5");
    await playTo(page, "f5d6");
    for (let time = 0; time < 2; time++) {
      await page.goto(`${host.address}#moves=f5`);
      await seesBoard(page, "f5");
      await press(page, "Open with the changes");
      await seesBoard(page, "f5d6");
    }
    assert.deepEqual(await allGames(page), ["f5", "f5d6"]);
  });

  it("keeps all the keys of a comment that turns the game into a copy, and the notice of that", async (test) => {
    const page = await open(test, "f5d6");
    await playTo(await load(await page.context().newPage(), host.address), "f5d6c3");
    // Another key comes during each request to the library, as it may in fast typing.
    await page.evaluate(async () => {
      const [{ backend }, field, keys] = [await import("./backend.js"), document.querySelector("#comment"), [..."Sharp"]];
      const type = () => keys.length > 0 && ((field.value += keys.shift()), field.dispatchEvent(new Event("input")));
      const { keep } = backend.library;
      backend.library.keep = (...values) => (type(), keep(...values));
      type();
    });
    await page.locator("#moves .commented").waitFor();
    await page.waitForFunction(() => dispatchEvent(new Event("beforeunload", { cancelable: true })));
    await sees(page, "#notices", /kept in a copy/);
    await page.reload();
    await seesBoard(page, "f5d6");
    assert.equal(await page.inputValue("#comment"), "Sharp");
  });

  it("lets two tabs share one game, and says so when they part", async (test) => {
    const page = await open(test, "f5d6");
    const other = await load(await page.context().newPage(), host.address);
    // Looking around in one tab does not disturb the other.
    await other.click("#previous");
    await seesBoard(other, "f5");
    await playTo(page, "f5d6c3");
    await sees(page, "#notices", "");

    await comeBackTo(other);
    await seesBoard(other, "f5d6c3");
    await sees(other, "#notices", /Another tab or program has changed this game/);
    await playTo(other, "f5d6c3d3");
    assert.deepEqual(await allGames(other), ["f5d6c3d3"]);

    await playTo(page, "f5d6c3f4");
    await sees(page, "#notices", /your change is kept in a copy/);
    await Promise.all([page.reload(), other.reload()]);
    await Promise.all([seesBoard(page, "f5d6c3f4"), seesBoard(other, "f5d6c3d3")]);
    assert.deepEqual(await allGames(page), ["f5d6c3d3", "f5d6c3f4"]);
  });

  it("says that nothing is saved while the storage is full, offers a download, and saves later", async (test) => {
    const page = await open(test, "f5", PHONE);
    const makeRoom = await FILL_UP[name](page, host);
    await playTo(page, "f5d6");
    await sees(page, "#unsaved", /(is full|Is a directory).*Not saved/);
    await pasteGame(page, WIPE_OUT);
    assert.ok(await isInView(page, "#unsaved .primary"));
    assert.deepEqual(await barriers(page), []);
    assert.deepEqual(transcripts(await downloaded(page, "#unsaved .primary")), [WIPE_OUT, "f5d6"]);

    await makeRoom();
    await page.locator("#unsaved").getByText("Save again").click();
    await page.locator("#unsaved").waitFor({ state: "detached" });
    await page.reload();
    await seesBoard(page, WIPE_OUT);
    assert.deepEqual(await allGames(page), [WIPE_OUT, "f5d6"]);
  });

  it("moves the games of 79f1694, and leaves them in the browser until the library has them", async (test) => {
    const page = await visitIdle(test, browser, host.address);
    await page.evaluate(fillDatabase, await fixture("browser1.json"));
    const makeRoom = await FILL_UP[name](page, host);
    await load(page, host.address);
    await sees(page, "#notices", /earlier games stay in this browser/);
    assert.deepEqual(await page.evaluate(countEarlier), [4, 2]);

    await makeRoom();
    page.on("dialog", (question) => question.accept());
    await page.reload();
    await seesBoard(page, "f5f6e6");
    assert.deepEqual(await page.evaluate(countEarlier), [0, 0]);
    await page.keyboard.press("p");
    await seesBoard(page, "f5d6c4");
    await press(page, "Open");
    await sees(page, "#library-count", "4 games");
    const all = await downloaded(page, "#download-all");
    for (const variation of ["(;B[c3])(;B[c4])", "(;B[c3])(;B[c5])"]) assert.ok(all.includes(variation), all);
    await page.locator("#library button", { hasText: "e6 f4" }).click();
    await seesBoard(page, WIPE_OUT.slice(0, -2));
    await page.locator("#graph").waitFor();
    await choose(page, CLUB);
    await seesBoard(page, "f5d6c4");
  });
});

describe("the library of outflank web", () => {
  async function serve(test, library, ...words) {
    const host = await nativeHost("--library", library, ...words);
    test.after(host.close);
    return [await load(await visitIdle(test, browser, host.address), host.address), host];
  }

  it("is a folder of SGF files that two servers share", async (test) => {
    const library = join(newFolder(), "not", "yet");
    const [page] = await serve(test, library, "(;GM[2]PB[../Ann]PW[Bo];B[f5])");
    await playTo(page, "f5d6");
    const [file, ...others] = await sgfFiles(library);
    assert.deepEqual(others, []);
    assert.match(file, /^\d{4}-\d\d-\d\d_Ann_Bo_[0-9a-f]{16}\.sgf$/);
    assert.equal(outflank(["convert", "--to", "transcript", join(library, file)]).trim(), "f5d6");

    const [other] = await serve(test, library);
    await seesBoard(other, "f5d6");
    await other.keyboard.press("z");
    await seesBoard(other, "f5");
    await comeBackTo(page);
    await seesBoard(page, "f5");
  });

  it("notices what another program changes, adds and removes", async (test) => {
    const library = newFolder();
    const [page] = await serve(test, library, "f5d6");
    const path = join(library, (await sgfFiles(library))[0]);
    const foreign = "(;GM[2]\r\n;B[f5];W[f6]C[From elsewhere.])";
    await writeFile(path, foreign);
    await playTo(page, "f5d6c3");
    await sees(page, "#notices", /kept in a copy/);
    await press(page, "Open the other");
    await seesBoard(page, "f5f6");
    await page.click("#previous");
    await seesBoard(page, "f5");
    assert.equal(await readFile(path, "utf8"), foreign);

    await rm(path);
    await comeBackTo(page);
    await sees(page, "#notices", /has been removed from the library/);
    await playTo(page, "f5f4");
    await sees(page, "#notices", /It is kept again/);

    await Promise.all([writeFile(join(library, "club.sgf"), CLUB), writeFile(join(library, "bad.sgf"), "(;GM[2];B[a1])")]);
    await press(page, "Open");
    await sees(page, "#library", /bad\.sgfCannot be read: .*a1/);
    await page.locator("#library button", { hasText: "Ed against Flo" }).click();
    await seesBoard(page, "f5f4");
    await playTo(page, "f5f4e3");
    assert.equal(await readFile(join(library, "club.sgf"), "utf8"), CLUB);
    assert.deepEqual(await allGames(page), ["f5d6c3", "f5d6c3", "f5f4e3", "f5f6", "f5f6"]);
  });

  it("claims nothing once the server has ended, and still gives the game", async (test) => {
    const [page, host] = await serve(test, newFolder(), "f5d6");
    await host.close();
    await page.keyboard.press("Delete");
    await sees(page, "#unsaved", /does not answer.*Not saved/);
    assert.doesNotMatch(await page.textContent("body > main"), /Deleted/);
    assert.deepEqual(transcripts(await downloaded(page, "#unsaved .primary")), ["f5d6"]);

    await press(page, "Share");
    assert.deepEqual(transcripts(await downloaded(page, "#download")), ["f5d6"]);
    await page.selectOption("#format", "pgn");
    await sees(page, "#share-dialog .error", /does not answer/);
    assert.deepEqual(await Promise.all([page.isDisabled("#copy"), page.isDisabled("#download")]), [true, true]);
  });
});

describe("the library of the static site", () => {
  it("opens its database of version 1", async (test) => {
    const host = await staticHost();
    test.after(host.close);
    const page = await visitIdle(test, browser, host.address);
    await page.evaluate(fillDatabase, await fixture("browser2.json"));
    await load(page, host.address);
    await seesBoard(page, "f5d6");
    assert.deepEqual(await allGames(page), ["f5d6c3"]);
    await press(page, "Open");
    await page.click("#switch-shelf");
    await sees(page, "#library bdi", "d3 c5, unfinished");
    assert.equal(await page.locator("#games option").count(), 2);
  });

  it("asks for persistent storage, and outlives its connection and its data", async (test) => {
    const host = await staticHost();
    test.after(host.close);
    const page = await visitIdle(test, browser, host.address);
    await page.addInitScript(() => {
      navigator.storage.persist = async () => (globalThis.hasAsked = true);
      const { transaction } = IDBDatabase.prototype;
      IDBDatabase.prototype.transaction = function (...values) {
        globalThis.connection = this;
        return transaction.apply(this, values);
      };
    });
    await load(page, host.address);
    await playTo(page, "f5");
    assert.ok(await page.evaluate(() => globalThis.hasAsked));
    await page.evaluate(() => globalThis.connection.close());
    await playTo(page, "f5d6");
    await sees(page, "#notices", "");

    const tools = await page.context().newCDPSession(page);
    await tools.send("Storage.clearDataForOrigin", { origin: new URL(host.address).origin, storageTypes: "indexeddb" });
    await page.click("#previous");
    await press(page, "Keep it again");
    await page.click("#next");
    await seesBoard(page, "f5d6");
    await page.reload();
    await seesBoard(page, "f5d6");
  });
});
