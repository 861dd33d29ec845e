#!/usr/bin/env bash
# Learns the network, what the search fits to it, and the opening book from nothing, and puts them
# in the source tree. Run it again after an interruption and it goes on where it was.
#
#   scripts/rebuild-weights.sh FOLDER
#   SHARE=1 INSTALL=0 scripts/rebuild-weights.sh /tmp/trial
#
# FOLDER gets the games and each round's weights. SHARE is the percentage of the work to do,
# INSTALL=0 leaves the source tree alone, and OUTFLANK is the program.
set -euo pipefail
folder=${1:?usage: $0 FOLDER}
root=$(cd "$(dirname "$0")/.." && pwd)
outflank=${OUTFLANK:-$root/target/release/outflank}
share=${SHARE:-100}
mkdir -p "$folder"

# Fits one subject to the latest weights, on so many positions of the latest games.
calibrate() {
  local out=${weights%.weights}-$1.weights
  [ -f "$out" ] ||
    "$outflank" calibrate "$1" "$games" --weights "$weights" --positions $(($2 * share / 100)) --out "$out"
  weights=$out
}

# Each round plays with the last round's network, and trains on from it.
weights='' games=''
round() {
  local number=$1 count=$2 depth=$3 solve_from=$4 epochs=$5 rate=$6 lambda=$7 reused=("${@:8}")
  local player=(--eval classic) start=() files=()
  [ -z "$weights" ] || player=(--weights "$weights") start=(--from "$weights")
  for earlier in "${reused[@]}"; do files+=("$folder/round$earlier.games"); done
  games=$folder/round$number.games weights=$folder/round$number.weights
  "$outflank" selfplay "${player[@]}" --games $((count * share / 100)) --depth "$depth" \
    --solve-from "$solve_from" --seed $((200 + number)) --out "$games" --resume
  "$outflank" train "${files[@]}" "$games" "${start[@]}" --architecture "$root/assets/architecture.toml" \
    --epochs "$epochs" --rate "$rate" --lambda "$lambda" --out "$weights" --resume
}

#   number    games  depth  solve from  epochs  rate   lambda  also the games of rounds
round    0    50000  2      12          2       0.1    0.97
round    1    60000  3      12          2       0.1    0.85
round    2   150000  4      12          2       0.1    0.85
round    3   300000  4      14          2       0.1    0.85
round    4   700000  4      14          3       0.1    0.85    3
round    5   300000  4      12          2       0.1    0.5
round    6   700000  4      12          1       0.1    0.5
calibrate bias 6000
round    7  1300000  4      12          1       0.1    0.5     6
calibrate bias 6000
round    8   550000  6      13          2       0.1    0.5     6 7
calibrate bias 6000
round    9  4000000  4      12          3       0.05   0.5     7 8
calibrate bias 6000
round   10  1800000  4      13          2       0.025  0.5     8 9
calibrate bias 30000
calibrate probcut 8000
calibrate ordering 3200

OUTFLANK=$outflank "$root/scripts/grow-book.sh" "$folder/opening.book" $((115000 * share / 100)) --weights "$weights"

if [ "${INSTALL:-1}" = 1 ]; then
  cp "$weights" "$root/assets/network.weights"
  cp "$folder/opening.book" "$root/assets/"
fi
