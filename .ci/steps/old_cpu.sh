#!/usr/bin/env bash
# The default build runs on CPUs without AVX-512 or AVX2, with the same moves, scores and node counts.
set -euo pipefail
[ "$(uname -m)" = x86_64 ] || { echo "skipped: not an x86-64 build"; exit 77; }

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
for pair in Nehalem:portable Haswell:avx2; do
  results qemu-x86_64 -cpu "${pair%:*}" "$OUTFLANK" >"$scratch/old" 2>"$scratch/speeds"
  grep -F "(${pair#*:})" "$scratch/speeds"
  diff "$scratch/native" "$scratch/old"
done
