#!/usr/bin/env bash
# The exact part of a review agrees with the perfect-play scores of tournament games.
set -euo pipefail

games=$SHARED/data/games/WTH_2024.wtb
[ -f "$games" ] || { echo "skipped: no $games"; exit 0; }
python3 scripts/check_review.py "$OUTFLANK" "$games" --games 2
