#!/usr/bin/env bash
# Plays outflank against GRhino (Debian's `grhino`), with both books off.
#
#   scripts/match-grhino.sh GTP_RHINO [MATCH OPTION...]
#   LEVEL=4 DEPTH=8 scripts/match-grhino.sh /usr/games/gtp-rhino --games 200 --out rhino.ggf
#
# LEVEL is GRhino's, from 1 to 5; DEPTH is outflank's; OUTFLANK is the program.
set -euo pipefail
rhino=${1:?usage: $0 GTP_RHINO [MATCH OPTION...]}
shift
outflank=${OUTFLANK:-outflank}

exec "$outflank" match \
  "$(printf %q "$outflank") gtp --no-book --threads 1 --depth ${DEPTH:-6}" \
  "$(printf %q "$rhino") --level=${LEVEL:-3} --book=0" \
  "$@"
