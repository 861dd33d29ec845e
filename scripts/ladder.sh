#!/usr/bin/env bash
# Plays a round robin of the classic players, and prints their scores and Elo ratings.
#
#   scripts/ladder.sh OPENINGS
#
# Each two play GAMES (50) games. OUTFLANK is the program, and ARGUMENTS go to every player.
set -euo pipefail
openings=${1:?usage: $0 OPENINGS}
outflank=${OUTFLANK:-outflank}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# The first is rated 0.
players=(random greedy frey smart evolved "alphabeta --depth 2" minimax alphabeta applet)
"$outflank" evolve --seed 1 --jobs 1 --out "$scratch"

engine() {
  printf '%q gtp --seed 1 %s --player %s' "$outflank" "${ARGUMENTS:-}" "$1"
  [ "$1" != evolved ] || printf ' --genome %q' "$scratch/both.txt"
}

for ((first = 0; first < ${#players[@]}; first++)); do
  for ((second = first + 1; second < ${#players[@]}; second++)); do
    # A seed for each match, or all would have the same few openings.
    "$outflank" match "$(engine "${players[first]}")" "$(engine "${players[second]}")" \
      --first "name=${players[first]}" --second "name=${players[second]}" --openings "$openings" \
      --games "${GAMES:-50}" --seed $((first * ${#players[@]} + second)) --format jsonl |
      jq --slurp -r 'last | [.first, .second, .wins + .draws / 2, .games] | @tsv'
  done
done >"$scratch/results"

# Zermelo's iteration finds the strengths under which the results are the most likely.
printf 'player\tpercent\telo\n'
awk -F '\t' -v anchor="${players[0]}" -v iterations=5000 '
  {
    games[$1, $2] = games[$2, $1] = $4
    points[$1] += $3; points[$2] += $4 - $3
    played[$1] += $4; played[$2] += $4
    strength[$1] = strength[$2] = 1
  }
  END {
    while (iterations--)
      for (player in points) {
        sum = 0
        for (rival in points) sum += games[player, rival] / (strength[player] + strength[rival])
        # A player without a point would have no finite rating.
        strength[player] = (points[player] ? points[player] : 0.5) / sum
      }
    for (player in points)
      printf "%s\t%.1f\t%.0f\n", player, 100 * points[player] / played[player],
        400 * log(strength[player] / strength[anchor]) / log(10)
  }' "$scratch/results" | sort -t $'\t' -k 3,3nr
