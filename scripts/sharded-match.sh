#!/usr/bin/env bash
# Plays a match in shards through GNU parallel, and prints the statistics of all of them.
# Run it again to resume.
#
#   scripts/sharded-match.sh SHARDS FOLDER FIRST SECOND [MATCH OPTION...]
#   scripts/sharded-match.sh 8 results 'outflank --depth 8 --threads 1 --no-book' ./other --games 4000
#
# SEED is the seed, and OUTFLANK the program. GNU parallel takes its own options from PARALLEL:
# for machines that share this folder, PARALLEL='--sshlogin one,two --workdir .'.
set -euo pipefail
: "${4:?usage: $0 SHARDS FOLDER FIRST SECOND [MATCH OPTION...]}"
shards=$1 folder=$2
shift 2
outflank=${OUTFLANK:-outflank}
mkdir -p "$folder"

# --quote passes each argument on as it is, and {} is the number of the shard.
seq "$shards" | parallel --quote "$outflank" match "$@" \
  --seed "${SEED:-1}" --shard "{}/$shards" --out "$folder/shard-{}.ggf" --resume >/dev/null
"$outflank" match --report "$folder"/shard-*.ggf
