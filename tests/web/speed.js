// Times the analysis board's two engines: node tests/web/speed.js PROBLEMS

import { HOSTS, WIPE_OUT, jsonLines, launch, outflank, solveAll, staticHost } from "./harness.js";

const ROUNDS = 3;
const GAME = "f5d6c3d3c4f4f6f3e6e7d7g6d8c5c6c7c8b6b5f7";
/** So long is each position searched before the next move. */
const THINKING_MILLISECONDS = 600;

const median = (values) => values.toSorted((one, other) => one - other)[values.length >> 1];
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

const browser = await launch();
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
const positions = outflank(["convert", "--to", "board", process.argv[2]]).trim();
for (let round = 0; round < ROUNDS; round++) {
  const native = jsonLines(outflank(["solve", "--threads", "1", "--format", "jsonl"], positions));
  const wasm = await page.evaluate(solveAll, positions.split("\n"));
  const isAlike = native.every(({ score, nodes }, i) => score === wasm[i].score && nodes === wasm[i].nodes);
  const [ours, theirs] = [wasm, native].map((results) => total(results, "seconds"));
  console.log(`WebAssembly ${ours.toFixed(2)} s, native ${theirs.toFixed(2)} s: ${(ours / theirs).toFixed(2)}; same scores and nodes: ${isAlike}`);
}
await browser.close();
host.close();
