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

# Plays some games with the latest network, and with the options that follow.
weights='' games=''
play() {
  local number=$1 count=$2 depth=$3 solve_from=$4 player=(--eval classic)
  [ -z "$weights" ] || player=(--weights "$weights")
  games=$folder/round$number.games
  "$outflank" selfplay "${player[@]}" --games $((count * share / 100)) --depth "$depth" \
    --solve-from "$solve_from" --seed $((200 + number)) --out "$games" --resume "${@:5}"
}

# Trains on from the latest network, on the latest games and on those of some earlier rounds.
learn() {
  local epochs=$1 rate=$2 lambda=$3 start=() files=()
  [ -z "$weights" ] || start=(--from "$weights")
  for earlier in "${@:4}"; do files+=("$folder/round$earlier.games"); done
  weights=${games%.games}.weights
  "$outflank" train "${files[@]}" "$games" "${start[@]}" --architecture "$root/assets/architecture.toml" \
    --epochs "$epochs" --rate "$rate" --lambda "$lambda" --out "$weights" --resume
}

round() {
  play "${@:1:4}"
  learn "${@:5}"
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
calibrate bias 6000

# The last rounds play mostly from a first book, and learn more from the games' results.
first_book=$folder/first.book
OUTFLANK=$outflank "$root/scripts/grow-book.sh" "$first_book" $((115000 * share / 100)) --weights "$weights"
play 11 1300000 4 12 --book "$first_book"
learn 1 0.04 0.9
calibrate bias 6000
play 12 1500000 4 12 --book "$first_book"
learn 1 0.04 0.85 11
calibrate bias 6000
play 13 450000 6 13 --book "$first_book"
play 14 1700000 4 12 --book "$first_book"
play 15 750000 4 13
learn 2 0.03 0.8 12 13 14
calibrate bias 30000
calibrate probcut 8000
calibrate ordering 3200

# Other scores favour other lines, so the best ones are followed to their ends again.
"$outflank" book rescore "$folder/opening.book" --from "$first_book" --nodes 131072 --weights "$weights"
OUTFLANK=$outflank "$root/scripts/lengthen-book.sh" "$folder/opening.book" $((135000 * share / 100)) --weights "$weights"

if [ "${INSTALL:-1}" = 1 ]; then
  cp "$weights" "$root/assets/network.weights"
  cp "$folder/opening.book" "$root/assets/"
fi
