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
short_plies=7
# The nodes for each scored move. Twice as many give hardly better scores.
nodes=131072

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

# Grows the book to this many thousandths of its final size.
grow() { "$outflank" book build "$book" --positions $((positions * $1 / 1000 + 1)) "${@:2}" "${options[@]}"; }

mapfile -t named < <(grep -o '^f5[a-h1-8]*' "$root/assets/opening-names.tsv")
printf '%s\n' "${named[@]}" | "$outflank" book add "$book" --nodes $nodes "${options[@]}"
for level in "${!games_of_level[@]}"; do openings_of "$level"; done |
  LC_ALL=C sort | uniq -d | "$outflank" book add "$book" "${options[@]}"

# Growth near the best lines, then in width, then after each short named opening, which people choose
# whatever it costs.
grow 690
grow 770 --ply-cost 1
mapfile -t short < <(printf '%s\n' "${named[@]}" | awk -v most=$((2 * short_plies)) 'length <= most')
for index in "${!short[@]}"; do
  grow $((770 + 30 * (index + 1) / ${#short[@]})) --ply-cost 2 --after "${short[index]}"
done

OUTFLANK=$outflank "$root/scripts/lengthen-book.sh" "$book" "$positions" "${options[@]}"
