#!/usr/bin/env bash
# Estimates against forced lines, exact scores and each other.
set -euo pipefail
check() { scripts/check_estimates.py "$OUTFLANK" "$1" "$SHARED/data/$2"; }

check wipe-outs wipe-outs.tsv
check bias problems/hard-25.obf
check bias problems/hard-30.obf
check multipv games/WTH_2025.wtb
