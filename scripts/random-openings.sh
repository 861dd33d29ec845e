#!/usr/bin/env bash
# Prints distinct openings of eight random moves, which depend on no evaluator.
#
#   scripts/random-openings.sh [GAMES] > openings.txt
#
# They are the beginnings of GAMES (2000) random games. OUTFLANK is the program.
set -euo pipefail
outflank=${OUTFLANK:-outflank}
random="$(printf %q "$outflank") gtp --player random"

# The four first moves are alike by symmetry.
"$outflank" match "$random --seed 1" "$random --seed 2" --openings <(echo f5) \
  --games "${1:-2000}" --seed 1 --format jsonl |
  jq -r '.moves // empty | .[:16]' | LC_ALL=C sort -u
