// Calls to the npm package, for scripts/binding_speed.py, which describes the exchange.

import { createInterface } from "node:readline";
import { Engine, Game } from "outflank";

const engine = await Engine.create();
const other = new Game("f5");

for await (const line of createInterface(process.stdin)) {
  const [, kind, digits, repeats, text] = line.match(/(\w+) (\d+) (\d+) (.*)/);
  const [number, game] = [Number(digits), new Game(text)];
  const [first] = game.legalMoves();
  const rules = {
    parse: () => (new Game(text), 1),
    // The package remembers the last position's moves, so two positions take turns.
    legal: (turn) => ((turn % 2 ? other : game).legalMoves(), 1),
    play: () => (game.play(first), game.undo(), 1),
  };
  const options = { analyze: { depth: number }, choose: { level: number, seed: 1 }, review: { depth: number, solveFrom: 14 } };
  let sum = 0;
  for (let turn = 0; turn < Number(repeats); turn++) sum += rules[kind]?.(turn) ?? (await engine[kind](game, options[kind])).nodes;
  console.log(sum);
}
