#!/usr/bin/env bash
# A whole game against GRhino in the real Quarry window. The script fails unless it has a result.
set -euo pipefail

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
# The clock is long and the search shallow, so that a busy machine cannot decide the game.
TC=1 GAME=5:00 "$SHARED/quarry/play.sh" "$folder" "$OUTFLANK --depth 4 --threads 1" /usr/games/gtp-rhino
