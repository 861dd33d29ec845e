#!/usr/bin/env bash
# Runs each match script in a small form.
set -euo pipefail
scripts=$PWD/scripts
shellcheck scripts/*.sh scripts/release/*.sh tests/matches/*.sh .fuzz/run.sh .ci/run .ci/*.sh .ci/steps/*.sh

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# Shows the summary on stdin, and checks that it has this many games and no forfeit.
expect_games() {
  tee summary
  grep -Eq "^Games +$1 of $1:" summary
  grep -Eq '^Forfeits +none' summary
}

LEVEL=1 DEPTH=2 "$scripts/match-grhino.sh" /usr/games/gtp-rhino --games 20 --clock 60 |
  expect_games 20

engine="$(printf %q "$OUTFLANK") --threads 1 --no-book"
"$scripts/sharded-match.sh" 3 "the shards" "$engine --depth 2" "$engine --depth 1" --games 20 |
  expect_games 20

python3 "$scripts/pipe_example.py" "$OUTFLANK" | tail -n 1 | grep -E '^Black [0-9]+, White [0-9]+$'

# Two builds of the engine would take minutes. So the script gets a repository whose program only
# runs the engine, at depth 1 as committed and at depth 5 in the working tree.
cargo new --quiet --vcs git outflank
cd outflank
cat >src/main.rs <<'RUST'
use std::os::unix::process::CommandExt;

fn main() {
    let mut engine = std::process::Command::new(env!("OUTFLANK"));
    engine.args(std::env::args().skip(1));
    if std::env::args().any(|argument| argument == "gtp") {
        engine.arg("--depth=1");
    }
    panic!("{}", engine.exec());
}
RUST
git add .
git -c user.name=CI -c user.email=ci@localhost commit --quiet --message Base
sed -i 's/--depth=1/--depth=5/' src/main.rs
BOUNDS=0,100 CLOCK=60 "$scripts/sprt.sh" HEAD --seed 1 --games 200 | grep 'H1 accepted'
