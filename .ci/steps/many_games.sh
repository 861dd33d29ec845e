#!/usr/bin/env bash
# On all of WTHOR, the explorer's counts are those of a plain replay, and 500 puzzles have one right move each.
set -euo pipefail
games=("$SHARED"/data/wthor/*.wtb)

python3 scripts/check_explorer.py "$OUTFLANK" "${games[@]}"

"$OUTFLANK" puzzles "${games[@]}" --count 500 --seed 1 --format obf |
  "$OUTFLANK" solve --multipv all --check --format jsonl |
  jq -es 'length == 500 and all(.moves | map(.score) | .[0] >= 0 and .[1] < ([.[0], 1] | min))'
