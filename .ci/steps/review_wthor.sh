#!/usr/bin/env bash
# Reviews of tournament games: the exact part agrees with their perfect-play scores, and a default
# review marks the moves that changed the result.
set -euo pipefail
games=$SHARED/data/games
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

python3 scripts/check_review.py "$OUTFLANK" "$games/WTH_2024.wtb" --games 2

"$OUTFLANK" convert --to transcript "$games/WTH_2025.wtb" 2>/dev/null | sed -n 1,12p >"$work/games"
"$OUTFLANK" review --format jsonl "$work/games" >"$work/default"
"$OUTFLANK" review --format jsonl --depth 1 --solve-from 24 "$work/games" >"$work/solved"
python3 scripts/check_grades.py "$work/default" "$work/solved"
# In the first game, 39. f7 turns a win by 4 into a loss by 4.
jq -es '.[0].turning_point | [.ply, .move, .loss, .exact] == [39, "f7", 8, true]' "$work/default"
