#!/usr/bin/env bash
# Solves one position in rounds of jobs that GNU parallel runs. After a kill of anything, the same
# command goes on from the checkpoint.
#
#   scripts/solve-parallel.sh POSITION CHECKPOINT [OPTION OF PARALLEL...]
#
# With `--sshloginfile hosts`, the jobs run on machines that have outflank and share the
# checkpoint's folder. JOBS is the number of jobs in a round, and OUTFLANK is the program.
set -euo pipefail
position=${1:?usage: $0 POSITION CHECKPOINT [OPTION OF PARALLEL...]}
checkpoint=${2:?usage: $0 POSITION CHECKPOINT [OPTION OF PARALLEL...]}
outflank=${OUTFLANK:-outflank}
mkdir -p -- "$checkpoint.parts"
parts=$(cd -- "$checkpoint.parts" && pwd)
export LC_ALL=C
shopt -s nullglob

# Adds what the jobs have proven, even those that were killed, and fails if that is nothing new.
merge() {
  local before
  touch -- "$checkpoint"
  before=$(sort -u -- "$checkpoint" | grep -c ^outflank-fact || true)
  sort -u -- "$checkpoint" "$parts"/*.proof >"$parts/merged" || exit
  sync -- "$parts/merged" && mv -- "$parts/merged" "$checkpoint" || exit
  rm -f -- "$parts"/*.proof
  [ "$(grep -c ^outflank-fact -- "$checkpoint")" -gt "$before" ]
}

# A file that is no checkpoint is refused here, before it is sorted.
"$outflank" solve --checkpoint "$checkpoint" </dev/null
merge || true
while "$outflank" solve "$position" --checkpoint "$checkpoint" --split "${JOBS:-64}" >"$parts/jobs"; do
  if [ ! -s "$parts/jobs" ]; then
    rm -- "$parts/jobs" && rmdir -- "$parts"
    exec "$outflank" solve "$position" --checkpoint "$checkpoint"
  fi
  # Each job starts from all that is known. One that fails is only a missing fact, which the next
  # round asks for again.
  for job in $(seq "$(wc -l <"$parts/jobs")"); do cp -- "$checkpoint" "$parts/$job.proof"; done
  parallel "${@:3}" --pipe -N1 "$(printf %q "$outflank")" solve --threads 1 \
    --checkpoint "$(printf %q "$parts")/{#}.proof" <"$parts/jobs" >/dev/null || true
  merge || { echo "$0: no job of this round has proven anything" >&2 && exit 1; }
done
exit 1
