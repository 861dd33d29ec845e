#!/usr/bin/env bash
# Move generation and the solver against published numbers.
set -euo pipefail
problems=$SHARED/data/problems

[ "$("$OUTFLANK" perft 11)" = 212258800 ]
"$OUTFLANK" solve --multipv all --check --hash 1 "$problems/fforum-1-19.obf" >/dev/null
"$OUTFLANK" solve --check --threads 16 --hash 1 "$problems/fforum-20-39.obf" >/dev/null
head -n 3 "$problems/fforum-40-59.obf" | "$OUTFLANK" solve --check >/dev/null
