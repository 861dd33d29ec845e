#!/usr/bin/env bash
# Counts how often `smart` throws away a won ending against perfect play.
#
#   scripts/smart-endings.sh OPENINGS
#
# The endings are those of `frey` against itself at 12 empties, from ENDINGS (400) of the openings.
# OUTFLANK is the program.
set -euo pipefail
openings=${1:?usage: $0 OPENINGS}
outflank=${OUTFLANK:-outflank}
engine="$(printf %q "$outflank") gtp --threads 1"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$outflank" match "$engine --player frey" "$engine --player frey" --openings "$openings" \
  --games $((2 * ${ENDINGS:-400})) --seed 1 --out "$scratch/games" >/dev/null
"$outflank" convert --to board --every-position "$scratch/games" | grep -E '^([XO]*-){12}[XO]* ' |
  LC_ALL=C sort -u | "$outflank" solve --eval classic --jobs 1 --format jsonl |
  jq -r 'select(.score != 0 and .move != null and .move != "pass") | "\(.board) \(.side)"' \
    >"$scratch/endings"

# `smart` plays each ending from both sides. From the lost one it always loses.
endings=$(wc -l <"$scratch/endings")
"$outflank" match "$engine --player smart" "$engine --eval classic --depth 12" \
  --openings "$scratch/endings" --games $((2 * endings)) --seed 1 --format jsonl |
  jq --slurp -r 'last | (.games / 2) as $won |
    "Of \($won) won endings, smart wins \(.wins), draws \(.draws) and loses \(.losses - $won)."'
