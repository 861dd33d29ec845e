#!/usr/bin/env bash
# GNU parallel solves a hard position in rounds, although one of its jobs is killed.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
problem=$(sed -n 6p "$SHARED/data/problems/fforum-40-59.obf")

# The first job to start is killed a moment later.
cat >"$scratch/outflank" <<WRAPPER
#!/usr/bin/env bash
[[ "\$*" == *--threads* ]] && mkdir "$scratch/killed" 2>/dev/null && exec timeout -s KILL 0.05 "$OUTFLANK" "\$@"
exec "$OUTFLANK" "\$@"
WRAPPER
chmod +x "$scratch/outflank"
OUTFLANK=$scratch/outflank JOBS=16 scripts/solve-parallel.sh "${problem%%;*}" "$scratch/hard one.proof" --will-cite
[ -d "$scratch/killed" ]
"$OUTFLANK" solve --check --checkpoint "$scratch/hard one.proof" --nodes 20000000 <<<"$problem"
