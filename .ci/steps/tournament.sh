#!/usr/bin/env bash
# A round robin with GRhino: killed and resumed, then in shards, and its ratings against statsmodels.
set -euo pipefail
# shellcheck source=.ci/python-tools.sh
. .ci/python-tools.sh
root=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

options=(--games 20 --seed 1)
field=("/usr/games/gtp-rhino --book=0 --mid=1 --end=1 --win=1" --levels 3-5 "${options[@]}")
"$OUTFLANK" tournament "${field[@]}" --out games --resume >/dev/null &
until [ -f games ] && [ "$(wc -l <games)" -ge 15 ]; do
  kill -0 $!
  sleep 0.05
done
kill -KILL $!
wait $! || true
head -n 15 games >before
"$OUTFLANK" tournament "${field[@]}" --out games --resume --jobs 2 | tee table
grep -q '^120 of 120 games' table
[ "$(wc -l <games)" = 120 ]
head -n 15 games | cmp - before
"$tools/bin/python" "$root/scripts/check_ratings.py" "$OUTFLANK" games

# Without the column of thinking times.
untimed() { sed -E 's/ +[0-9]+\.[0-9]{3}$//'; }
"$OUTFLANK" tournament --levels 3-5 "${options[@]}" | untimed >whole
seq 3 | parallel --quote "$OUTFLANK" tournament --levels 3-5 "${options[@]}" \
  --shard '{}/3' --out 'part{}' >/dev/null
"$OUTFLANK" tournament --report part? | untimed | diff whole -

# A terminal that closes ends a run as Ctrl-C would, so its page is still written.
python3 - <<'PYTHON'
import os
import pty
from pathlib import Path

for page, command in [
    ("tournament.html", "tournament --levels 1-3 --games 100000"),
    ("review.html", "review --depth 6" + " games" * 100),
]:
    child, terminal = pty.fork()
    if child == 0:
        arguments = f"outflank {command} --format jsonl --html {page}".split()
        os.execv(os.environ["OUTFLANK"], arguments)
    while b"{\"" not in os.read(terminal, 4096):
        pass
    os.close(terminal)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 129, command
    assert "</html>" in Path(page).read_text(), command
PYTHON
