#!/usr/bin/env bash
# Grows an opening book that covers what people play. Run it again after an interruption and it
# goes on where it was.
#
#   scripts/grow-book.sh BOOK POSITIONS [OPTION...]
#
# The options, such as --weights FILE, go to every search. OUTFLANK is the program, and SHARE is the
# percentage of the usual number of sampled openings.
set -euo pipefail
book=${1:?usage: $0 BOOK POSITIONS [OPTION...]}
positions=${2:?usage: $0 BOOK POSITIONS [OPTION...]}
options=("${@:3}")
root=$(cd "$(dirname "$0")/.." && pwd)
outflank=${OUTFLANK:-$root/target/release/outflank}
share=${SHARE:-100}
# People's openings are like those of these levels, so the book holds what the levels play twice.
games_of_level=([6]=6000 [7]=6000 [8]=2500)
sampled_plies=14

# Prints every stage of a level's games against itself. All first moves are alike.
openings_of() {
  local level=$1 lines ply
  lines=$(printf 'f5\n%.0s' $(seq $((games_of_level[level] * share / 100))))
  for ply in $(seq 2 $sampled_plies); do
    lines=$(
      "$outflank" analyze --level "$level" --seed "$ply" --format tsv "${options[@]}" <<<"$lines" |
        tail -n +2 | cut -f 5 | paste -d ' ' <(echo "$lines") -
    )
    echo "$lines"
  done
}

grep -o '^f5[a-h1-8]*' "$root/assets/opening-names.tsv" | "$outflank" book add "$book" "${options[@]}"
for level in "${!games_of_level[@]}"; do openings_of "$level"; done |
  LC_ALL=C sort | uniq -d | "$outflank" book add "$book" "${options[@]}"
"$outflank" book build "$book" --positions "$positions" "${options[@]}"
