#!/usr/bin/env bash
# Learns the network, its biases, ProbCut's margins and the solver's move ranking from nothing, and
# puts them in the source tree. Run it again after an interruption and it goes on where it was.
#
#   scripts/rebuild-weights.sh FOLDER
#   SHARE=1 INSTALL=0 scripts/rebuild-weights.sh /tmp/trial
#
# FOLDER gets the games and each round's weights. SHARE is the percentage of the games to play,
# INSTALL=0 leaves the source tree alone, and OUTFLANK is the program.
set -euo pipefail
folder=${1:?usage: $0 FOLDER}
root=$(cd "$(dirname "$0")/.." && pwd)
outflank=${OUTFLANK:-$root/target/release/outflank}
share=${SHARE:-100}
mkdir -p "$folder"

# Each round plays with the last round's network, and trains on from it.
previous=
round() {
  local number=$1 games=$2 depth=$3 solve_from=$4 epochs=$5 lambda=$6 reused=${7:-}
  local player=(--eval classic) start=() files=("$folder/round$number.games")
  [ -z "$previous" ] || player=(--weights "$previous") start=(--from "$previous")
  [ -z "$reused" ] || files=("$folder/round$reused.games" "${files[@]}")
  "$outflank" selfplay "${player[@]}" --games $((games * share / 100)) --depth "$depth" \
    --solve-from "$solve_from" --seed $((100 + number)) --out "$folder/round$number.games" --resume
  previous=$folder/round$number.weights
  "$outflank" train "${files[@]}" "${start[@]}" --epochs "$epochs" --lambda "$lambda" \
    --out "$previous" --resume
}

#     number  games  depth  solve from  epochs  lambda     also the games of round
round 0       50000  2      12          2       0.97
round 1       60000  3      12          2       0.85
round 2       45000  4      12          2       0.85
round 3      150000  4      13          2       0.85
round 4      300000  4      14          2       0.85
round 5      700000  4      14          3       0.85       4

calibrate() {
  "$outflank" calibrate "$1" "$folder/round4.games" --weights "$previous" \
    --positions $(($3 * share / 100)) --out "$folder/$2" --overwrite
}
calibrate bias biases.rs 30000
calibrate probcut margins.rs 8000
calibrate ordering ordering.weights 1200

if [ "${INSTALL:-1}" = 1 ]; then
  cp "$previous" "$root/assets/network.weights"
  cp "$folder/ordering.weights" "$root/assets/"
  cp "$folder/biases.rs" "$folder/margins.rs" "$root/src/search/"
  cargo fmt --manifest-path "$root/Cargo.toml"
fi
