// Holds real replies and reports against `messages.d.ts`, by giving them to the type checker.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { it } from "node:test";
import { WIPE_OUT, fromRoot, jsonLines, nativeHost } from "./harness.js";
import { BAD_ENDING } from "./player.js";

it("every kind of message has the type that the page expects", async (test) => {
  const [host, folder] = [await nativeHost(), await mkdtemp(join(tmpdir(), "messages-"))];
  test.after(() => Promise.all([host.close(), rm(folder, { recursive: true })]));
  const messages = [];
  const post = async (path, message, attachment = "") => {
    const response = await fetch(host.address + path, { method: "POST", body: JSON.stringify(message) + attachment });
    const answers = jsonLines(await response.text());
    messages.push(message, ...answers);
    return answers;
  };

  let [{ games: [view] }] = await post("answer", { type: "open", pasted: true, side: null, encoding: null }, `\n${WIPE_OUT}`);
  const send = async (command) => ([view] = await post("answer", { type: "edit", saved: view.saved, command }));
  const think = async () => {
    for (const question of view.agenda.questions) {
      for (const { finding } of await post("think", question)) if (finding) await send({ type: "learn", finding });
    }
  };
  await send({ type: "goto", node: 1 });
  await send({ type: "play_line", moves: ["d6", "c5"] });
  await send({ type: "review" });
  await think();
  await send({ type: "step", to: "next_mistake" });
  await send({ type: "retry" });
  await send({ type: "play", move: view.legal[0] });
  await think();
  await send({ type: "show_answer" });
  await send({ type: "analyse" });
  await send({ type: "mark", mark: "?!" });
  await send({ type: "comment", node: view.note.node, text: "Hasty.", is_sequel: false });
  await post("answer", { type: "export", saved: view.saved, format: "reviewed_pgn" });
  await send({ type: "challenge", person: "O", level: "2", from: "start", seed: 1, minutes: 5 });
  await think();
  await send({ type: "hint" });
  await think();
  await send({ type: "take_back" });

  const attach = (type, text) => post("answer", { type, files: [{ name: "file", bytes: text.length }] }, `\n${text}`);
  const [{ id }] = await attach("collect", `[Black "Ann"]\n${WIPE_OUT}`);
  const [anyone, nobody] = [null, "Bo"].map((player) => ({ player, side: null, since: null }));
  const queries = [
    ...[anyone, nobody].map((filter) => ({ type: "position", line: "f5", filter, listed: 1 })),
    { type: "game", index: 0 },
    { type: "puzzles", filter: anyone, empties: [4, 7], count: 1, seed: 1 },
  ];
  for (const query of queries) await post("answer", { type: "consult", collection: id, query });
  const [set] = await attach("open_drill", BAD_ENDING);
  const [{ finding }] = await post("think", set.puzzle.question);
  await post("answer", { type: "drill", saved: set.saved, command: { type: "learn", finding } });

  const kinds = new Set(messages.map(({ type }) => type));
  for (const kind of ["view", "opened", "text", "error", "scores", "finding", "done", "judge", "choose", "consulted", "drill_view"]) assert.ok(kinds.has(kind), kind);
  await writeFile(join(folder, "samples.ts"), [
    `import type { Question, Reply, Report, Request } from ${JSON.stringify(fromRoot("src/app/web/page/messages.d.ts"))};`,
    ...messages.map((message, i) => `export const sample${i}: Request | Reply | Question | Report = ${JSON.stringify(message)};`),
  ].join("\n"));
  const { status, stdout } = spawnSync(fromRoot("tests/web/node_modules/.bin/tsc"), ["--noEmit", "--strict", "samples.ts"], { cwd: folder, encoding: "utf8" });
  assert.equal(status, 0, stdout);
});
