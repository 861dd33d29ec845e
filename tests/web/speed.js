// Times the analysis board on its two hosts.
//
//   node tests/web/speed.js PROBLEMS    the engines
//   node tests/web/speed.js --library   a library of 5,000 games
//   node tests/web/speed.js --explorer FILE...   steps in the explorer, over these files

import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { HOSTS, WIPE_OUT, fromRoot, jsonLines, launch, nativeHost, newFolder, outflank, solveAll, staticHost } from "./harness.js";

const ROUNDS = 3;
const LIBRARY_GAMES = 5000;
const LIBRARY_ROUNDS = 9;
const GAME = "f5d6c3d3c4f4f6f3e6e7d7g6d8c5c6c7c8b6b5f7";
/** So long is each position searched before the next move. */
const THINKING_MILLISECONDS = 600;

const median = (values) => values.toSorted((one, other) => one - other)[values.length >> 1];
const spread = (times) => `${median(times).toFixed(0)} ms, at most ${Math.max(...times).toFixed(0)}`;
const total = (results, key) => results.reduce((sum, result) => sum + result[key], 0);

/** For each move of the game, the milliseconds from its click to the first scores on the board. */
function timeMoves([game, thinking]) {
  const until = (isMet) => new Promise((resolve) => {
    const observer = new MutationObserver(() => isMet() && (observer.disconnect(), resolve()));
    observer.observe(document.querySelector("#board"), { childList: true });
  });
  return game.match(/../g).reduce(async (earlier, move) => {
    const times = await earlier;
    await new Promise((resolve) => setTimeout(resolve, thinking));
    const start = performance.now();
    document.querySelector(`#squares [data-square=${move}]`).click();
    await until(() => document.querySelector(`#board .last[data-square=${move}] ~ .score`));
    return [...times, performance.now() - start];
  }, []);
}

async function timeEngines(browser, problems) {
  for (const [name, start] of Object.entries(HOSTS)) {
    const [host, page] = [await start(), await browser.newPage()];
    await page.goto(host.address);
    await page.waitForSelector("#board .score");
    const times = await page.evaluate(timeMoves, [GAME, THINKING_MILLISECONDS]);
    console.log(`${name}: first scores after ${median(times).toFixed(0)} ms, at most ${Math.max(...times).toFixed(0)}`);
    await page.close();
    host.close();
  }

  const [host, page] = [await staticHost(), await browser.newPage()];
  await page.goto(`${host.address}#moves=${WIPE_OUT}`);
  const positions = outflank(["convert", "--to", "board", problems]).trim();
  for (let round = 0; round < ROUNDS; round++) {
    const native = jsonLines(outflank(["solve", "--threads", "1", "--format", "jsonl"], positions));
    const wasm = await page.evaluate(solveAll, positions.split("\n"));
    const isAlike = native.every(({ score, nodes }, i) => score === wasm[i].score && nodes === wasm[i].nodes);
    const [ours, theirs] = [wasm, native].map((results) => total(results, "seconds"));
    console.log(`WebAssembly ${ours.toFixed(2)} s, native ${theirs.toFixed(2)} s: ${(ours / theirs).toFixed(2)}; same scores and nodes: ${isAlike}`);
  }
  host.close();
}

/** The milliseconds from the click on Open, and then from a search, until the list has been painted. */
async function timeList(count) {
  const timed = async (act, wanted) => {
    const start = performance.now();
    act();
    while (!wanted.test(document.querySelector("#library-count").textContent)) await new Promise(requestAnimationFrame);
    await new Promise((resolve) => setTimeout(resolve));
    return performance.now() - start;
  };
  const search = (value) => Object.assign(document.querySelector("#library-search"), { value }).dispatchEvent(new Event("input"));
  const times = [await timed(() => document.querySelector("[data-opens=open-dialog]").click(), new RegExp(`^${count.toLocaleString("en")} games`))];
  times.push(await timed(() => search("black 12"), / of /));
  search("");
  document.querySelector("#open-dialog").close();
  return times;
}

/** Keeps the games of a file, as if each had been on the board. */
async function keepAll(text) {
  const [{ edit }, { put, newId }, { backend }] = await Promise.all(["session", "keeper", "backend"].map((name) => import(`./${name}.js`)));
  const { games } = await backend.answer(new Blob([JSON.stringify({ type: "open", pasted: true, files: [] }), "\n", text]));
  for (const { saved } of games) await put({ id: newId(), origin: null, revision: null }, await edit(saved));
}

/** The list is timed while the engine searches, as it does in use. */
async function timeLibraries(browser) {
  const whole = outflank(["convert", "--to", "sgf", fromRoot("tests/fixtures/version2.games")]).trim().split("\n");
  const games = Array.from({ length: LIBRARY_GAMES }, (_, index) => whole[index % whole.length].replace("SZ[8]", `SZ[8]PB[Black ${index}]PW[White]`));
  const folder = newFolder();
  for (const [index, game] of games.entries()) await writeFile(join(folder, `${index}.sgf`), `${game}\n`);
  for (const name of Object.keys(HOSTS)) {
    const page = await browser.newPage();
    const host = name === "native" ? await nativeHost("--library", folder) : await staticHost();
    if (name === "native") {
      const start = performance.now();
      await (await fetch(`${host.address}library`, { method: "POST", body: JSON.stringify({ type: "list", shelf: "games" }) })).text();
      console.log(`${name}: a new server has read ${LIBRARY_GAMES} files after ${(performance.now() - start).toFixed(0)} ms`);
    } else {
      await page.goto(`${host.address}app.css`);
      await page.evaluate(keepAll, games.join("\n"));
    }
    await page.goto(`${host.address}#moves=f5`);
    await page.waitForSelector("#board .score");
    const rounds = [];
    for (let round = 0; round < LIBRARY_ROUNDS; round++) rounds.push(await page.evaluate(timeList, LIBRARY_GAMES + 1));
    const [listing, searching] = [0, 1].map((part) => rounds.map((times) => times[part])).map(spread);
    console.log(`${name}: the list after ${listing}; a search after ${searching}`);
    await page.close();
    host.close();
  }
}

/** For each move of the game on the board, the milliseconds until the explorer shows it: from the click, and from the board's own change. */
async function timeSteps() {
  const changed = (selector, options) => new Promise((resolve) => {
    const observer = new MutationObserver(() => (observer.disconnect(), resolve(performance.now())));
    observer.observe(document.querySelector(selector), options);
  });
  const times = [];
  while (!/wins|over/.test(document.querySelector("#status").textContent)) {
    await new Promise((resolve) => setTimeout(resolve, 50));
    const [start, shown] = [performance.now(), [changed("#place", { childList: true }), changed("#explorer", { attributeFilter: ["data-position"] })]];
    document.querySelector("#next").click();
    const [board, panel] = await Promise.all(shown);
    times.push([panel - start, panel - board]);
  }
  return times;
}

/** The scores are off, so that the engine does not compete for a core. */
async function timeExplorers(browser, files) {
  const game = outflank(["convert", "--to", "transcript", files.findLast((file) => file.endsWith(".wtb"))]).split("\n")[0];
  for (const [name, start] of Object.entries(HOSTS)) {
    const [host, page] = [await start(), await browser.newPage()];
    await page.goto(`${host.address}#moves=${game}`);
    await page.waitForSelector("#moves tr");
    for (const key of ["s", "Home", "x"]) await page.keyboard.press(key);
    const chosen = performance.now();
    await page.setInputFiles("#explorer-files", files);
    await page.getByText(/\d{3} games reached/).waitFor();
    console.log(`${name}: ${await page.textContent("#explorer-count")} Loaded in ${(performance.now() - chosen).toFixed(0)} ms`);
    const steps = await page.evaluate(timeSteps);
    const [whole, own] = [0, 1].map((part) => spread(steps.map((times) => times[part])));
    console.log(`${name}: a step after ${whole}; the explorer's own part ${own}`);
    await page.close();
    host.close();
  }
}

const [browser, [subject, ...files]] = [await launch(), process.argv.slice(2)];
await ({ "--library": timeLibraries, "--explorer": timeExplorers }[subject]?.(browser, files) ?? timeEngines(browser, subject));
await browser.close();
