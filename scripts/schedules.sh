#!/usr/bin/env bash
# Compares the four schedules of `outflank evolve` by their champions' scores, in percent.
#
#   scripts/schedules.sh OPENINGS
#
# Each schedule runs with seeds 1 to SEEDS (10). Its Black and both-colour champions then play GAMES
# (200) games against the player OPPONENT (frey). OUTFLANK is the program, JOBS (1) its --jobs.
set -euo pipefail
openings=${1:?usage: $0 OPENINGS}
outflank=${OUTFLANK:-outflank}
engine="$(printf %q "$outflank") gtp"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Shows a command's progress only if it fails.
quietly() {
  "$@" 2>"$scratch/log" || { cat "$scratch/log" >&2; return 1; }
}

score() {
  quietly "$outflank" match "$engine --genome $(printf %q "$1")" "$engine --player ${OPPONENT:-frey}" \
    --openings "$openings" --games "${GAMES:-200}" --seed 1 --jobs "${JOBS:-1}" --format jsonl |
    jq --slurp 'last | 100 * (.wins + .draws / 2) / .games'
}

printf 'schedule\tchampion\tmean\tstandard_error\tby_seed\n'
for schedule in coevolution early chance black; do
  for seed in $(seq "${SEEDS:-10}"); do
    quietly "$outflank" evolve --schedule "$schedule" --seed "$seed" --jobs "${JOBS:-1}" \
      --out "$scratch" --overwrite
    for champion in black both; do
      score "$scratch/$champion.txt" >>"$scratch/$schedule.$champion"
    done
  done
  for champion in black both; do
    awk -v row="$schedule\t$champion" '
      { sum += $1; squares += $1 * $1; scores = scores sprintf(" %.0f", $1) }
      END {
        error = NR > 1 ? sqrt((squares - sum * sum / NR) / (NR - 1) / NR) : 0
        printf "%s\t%.1f\t%.1f\t%s\n", row, sum / NR, error, substr(scores, 2)
      }' "$scratch/$schedule.$champion"
  done
done
