#!/usr/bin/env bash
# Fuzzes targets one after another, from seeds that the engine writes. Needs cargo-fuzz.
# Usage: .fuzz/run.sh [SECONDS [TARGET...]]; OUTFLANK names the engine. Findings go to .fuzz/artifacts.
set -euo pipefail
cd "$(dirname "$0")"
outflank=${OUTFLANK:-outflank}
seconds=${1:-300}
targets=("${@:2}")
[ ${#targets[@]} -gt 0 ] || mapfile -t targets < <(cargo fuzz list --fuzz-dir .)
fixtures=../tests/fixtures

# Each of these fills the folder that it is given.
seed_notation() {
  for format in board diagram transcript obf ggf pgn sgf; do
    "$outflank" convert --to $format ../tests/review_page.ggf >"$1/$format"
    echo f5d6c3 | "$outflank" convert --to $format >"$1/short-$format"
  done
  iconv -t UTF-16 "$1/short-pgn" >"$1/utf-16"
  echo '8/8/8/3Pp3/3pP3/8/8/8 b - - 0 1' >"$1/fen"
  echo "$(cat "$1/short-board"); D3:+2; F4:-4;" >"$1/scores"
  echo '(;GM[2]AB[de][ed]AW[dd:dd][ee]PL[B];B[fe](;W[df]C[a\]b])(;W[ff]))' >"$1/branches"
  for format in tsv jsonl; do
    "$outflank" analyze f5d6 f5a1 --depth 1 --multipv 2 --format $format >"$1/$format" 2>/dev/null || true
  done
  printf 'Title;;\n;Black;"game moves"\n0;"A\n""B""";f5d6\n1;#NAME?;c4\n' >"$1/table"
  echo '[{"players":[{"name":"A"}],"position":{"startPos":"f5","moves":[{"m":"d6","t":1},{"s":"x"}]}}]' >"$1/quest"
  printf '{\n"4":{"board_player":34628173824,"board_opponent":68853694464,"player":0,"policy":-1}}' >"$1/egaroucid"
  printf '+f5-d6+c3: -2 10\nTiger: f5d6c3\nf5d6\nBlack: A\nBlack disks: 40\nNotes:\n' >"$1/lines"
  board=$(cut -c-64 "$1/short-board")
  printf '%s\n' "$board" White title "$board -4" "$board 1" >"$1/problem"
  { sed "\$d; s/^5 .*/& 5  White's turn (O)/" "$1/short-diagram" && printf '>go\nEdax plays A7\n'; } >"$1/console"
  printf '(;PB[\x95\\]CA[Shift_JIS]AP[GoGui:1]SZ[8];B[ce]C[\x95\\];W[cf])' >"$1/shift-jis"
  head -c 400 $fixtures/version1.games >"$1/self-play"
  head -1 $fixtures/version2.ggf >"$1/match"
  # A WTHOR header for one game, and the game f5 d6 c3.
  printf '\x14\x18\1\1\1\0\0\0\0\0\xe8\7\x08\0\x16\0\1\0\1\0\2\0\x20\x20\x38\x40\x21' >"$1/wthor"
  head -c 57 /dev/zero >>"$1/wthor"
}

seed_binary_files() {
  cp $fixtures/version[12].book "$1"
  head -c 1000 $fixtures/version1.games >"$1/games"
  head -c 4000 $fixtures/version2.games >"$1/set-up-games"
  for version in 2 3; do head -c 1400 $fixtures/version$version.weights >"$1/network$version"; done
}

seed_edited_files() {
  cp $fixtures/version1.{toml,genome} ../assets/{reference-genome.txt,architecture.toml} "$1"
}

seed_match_results() {
  "$outflank" match "$outflank --player greedy" "$outflank --player random" --games 2 --seed 1 \
    --sprt 0,10 --clock 9+1 --out "$1/match" --overwrite >/dev/null
}

seed_gtp() {
  printf '%s\n' 'boardsize 8' 'komi 0' 'set_game Othello' 'time_settings 60 5 2' '1 play b f5' \
    'time_left w 3.5 1' 'genmove w' 'reg_genmove b' undo final_score quit >"$1/game"
  printf 'outflank-%s\n' 'set_limits depth 3 time 0.5 nodes 9' 'set_level 3' 'analyze all' stop \
    'solve wld 2' 'watch solve all' 'gfx scores' moves 'save a.sgf' 'load "a.sgf" 1' >"$1/extensions"
  echo 'loadsgf a.sgf 2' >>"$1/extensions"
  for format in board transcript sgf; do
    game=$("$outflank" convert --to $format ../tests/review_page.ggf | sed -n 1p)
    printf '%s\n' "outflank-set_position $game" undo 'genmove b' 'genmove w' >"$1/$format"
  done
  echo list_commands | "$outflank" gtp >"$1/names"
}

seed_nboard() {
  printf '%s\n' 'nboard 2' 'set depth 4' 'set contempt 50' 'hint 3' 'move F5/1.5/2' go 'ping 1' \
    'set game (;GM[Othello]TI[1:00/2/5]B[F5//3];)' d6 go analyze learn quit >"$1/game"
  printf '%s\n' "set game $(head -1 ../tests/review_page.ggf)" 'hint all' go 'move pa' >"$1/ending"
}

for target in "${targets[@]}"; do
  mkdir -p "corpus/$target"
  "seed_$target" "corpus/$target"
  # The parsers are safe Rust, so overflow checks and assertions find more than a sanitizer would.
  # A forked run goes on after a finding.
  cargo fuzz run --fuzz-dir . --dev --sanitizer none "$target" -- -max_total_time="$seconds" -timeout=10 \
    -max_len=4096 -dict=words.dict -entropic_scale_per_exec_time=1 \
    -fork=1 -ignore_crashes=1 -ignore_timeouts=1 -ignore_ooms=1 || status=1
done
[ -z "$(find artifacts -type f)" ] && exit "${status:-0}"
