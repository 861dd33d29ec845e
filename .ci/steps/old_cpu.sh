#!/usr/bin/env bash
# The default build runs on a CPU without AVX2, with the same moves, scores and node counts.
set -euo pipefail
[ "$(uname -m)" = x86_64 ] || { echo "skipped: not an x86-64 build"; exit 0; }

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Everything but the times, from the program run with the given prefix.
results() {
  "$@" bench --quick
  "$@" bench --quick --eval classic
  "$@" perft 8
  head -n 4 "$SHARED/data/problems/fforum-1-19.obf" |
    "$@" solve --multipv all --threads 1 --format jsonl | sed -E 's/"seconds":[^,}]*//'
}

results "$OUTFLANK" >"$scratch/native"
results qemu-x86_64 -cpu Nehalem "$OUTFLANK" >"$scratch/old" 2>"$scratch/speeds"
grep -F '(portable)' "$scratch/speeds"
diff "$scratch/native" "$scratch/old"
