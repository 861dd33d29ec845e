#!/usr/bin/env bash
# Files are saved where a rename cannot replace them, and where there are no locks.
set -euo pipefail
if [ "${1:-}" != inside ]; then
  unshare --map-root-user --mount true || { echo "skipped: no private mount namespace"; exit 77; }
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  unshare --map-root-user --mount bash "$0" inside "$scratch"
  exit
fi
cd "$2"
build() { "$OUTFLANK" book build "$1" --depth 2 --hash 1 --jobs 1 --positions "$2" >/dev/null; }
tune() { "$OUTFLANK" tune --games 2 --rounds 1 --depth 1 --seed 1 "$@" 2>/dev/null; }
build expected.book 40

# Bind mounts, first in a folder that can be written and then in one that cannot.
for mode in rw ro; do
  mkdir $mode
  mount -t tmpfs tmpfs $mode
  touch $mode.book $mode.toml $mode/book $mode/toml
  mount -o remount,bind,$mode $mode
  mount --bind $mode.book $mode/book
  mount --bind $mode.toml $mode/toml
  build $mode/book 5
  build $mode/book 40
  tune --out $mode/toml --overwrite
  cmp $mode.book expected.book
  tune | cmp $mode.toml -
  [ "$(find $mode -type f | wc -l)" = 2 ]
done

# A bind mount from a disk that is full stays as it was.
mkdir small
mount -t tmpfs -o size=4k tmpfs small
cp expected.book small/book
mount --bind small/book rw/book
if build rw/book 1000 2>errors; then exit 1; fi
grep -q "No space left" errors
"$OUTFLANK" book show small/book >/dev/null

cat >bare.c <<'C'
#include <errno.h>
int flock(int file, int operation) { errno = ENOLCK; return -1; }
C
cc -shared -fPIC -o bare.so bare.c
export LD_PRELOAD=$PWD/bare.so
mkdir bare
build bare/book 40
cmp bare/book expected.book
for move in c3 c4 c5 c6 c7; do
  "$OUTFLANK" book add bare/shared f5d6$move --depth 2 --hash 1 --jobs 1 >/dev/null &
done
wait
"$OUTFLANK" book show bare/shared | grep "^8 positions" >/dev/null
[ "$(find bare -type f | wc -l)" = 2 ]
