#!/usr/bin/env bash
# The C library: its header is current, and programs outside the checkout build with pkg-config, are
# clean under valgrind, and get the command's results. With --header, it only writes the header anew.
set -euo pipefail
root=$PWD crate=$PWD/bindings/c
cbindgen_version=0.29.4
cbindgen=$root/target/cbindgen/bin/cbindgen
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

[ "$("$cbindgen" --version 2>/dev/null)" = "cbindgen $cbindgen_version" ] ||
  cargo install --quiet --locked --debug --config profile.dev.debug=false --root target/cbindgen \
    --version $cbindgen_version cbindgen
header() { "$cbindgen" --quiet --config "$crate/cbindgen.toml" "$crate/src/lib.rs"; }
if [ "${1:-}" = --header ]; then
  header >"$crate/include/outflank.h"
  exit
fi
header | diff "$crate/include/outflank.h" -

PROFILE=quick scripts/build-c.sh "$scratch/built"
same_crate=(--quiet --locked --manifest-path "$crate/Cargo.toml" --target-dir target)
cargo fmt --check --manifest-path "$crate/Cargo.toml"
cargo clippy "${same_crate[@]}" --all-targets -- -D warnings
cargo test "${same_crate[@]}" --profile quick --lib

# The folder is moved, as that of a release archive would be.
cd "$scratch"
mv built outflank
export PKG_CONFIG_PATH=$PWD/outflank/lib/pkgconfig LD_LIBRARY_PATH=$PWD/outflank/lib
strict=(-Wall -Wextra -Werror -pedantic -g)
read -ra flags < <(pkg-config --cflags --libs outflank)
compile() { cc -std=c99 "${strict[@]}" "$1" "${flags[@]}" -pthread -lm -o "$2"; }
checked() { valgrind --quiet --fair-sched=yes --leak-check=full --error-exitcode=1 "$@"; }
command_json() { "$OUTFLANK" "$@" --threads 1 --format jsonl 2>/dev/null; }

printf '#include <outflank.h>\nint main() { return !*outflank_version(); }\n' >version.cpp
c++ -std=c++11 "${strict[@]}" version.cpp "${flags[@]}" -o version
./version
# The library exports the header's functions and no others.
diff <(grep -v '^//' outflank/include/outflank.h | grep -o 'outflank_[a-z_]*(' | tr -d '(' | sort) \
  <(nm --dynamic --defined-only --just-symbols outflank/lib/liboutflank.so | sort)

compile "$crate/tests/api.c" api
checked ./api | jq -c 'del(.seconds)' >api.jsonl
{
  command_json solve --multipv 3 "--OOOO---XXXXXX-XXXOOXXX-XOXXOXXXXXXXXXOOXOOOXXO-OOOOOXO-OOXOO-O X"
  command_json analyze f5 --depth 6 --moves f4
  command_json analyze f5 --level 2 --seed 5
  command_json review e6f4e3f6g5d6e7f5c5 --depth 4
} | jq -c 'del(.record, .seconds)' | diff - api.jsonl

# Each block of the manual is a whole program.
awk '/^```(c|python)$/ { file = "manual" NR "." substr($0, 4); next } /^```/ { file = "" } file { print > file }' "$root/docs/c.md"
for program in manual*.c; do
  compile "$program" manual
  ./manual | tail -n 1
done
python3 manual*.python

# GitHub's workflow has no problem files.
[ -n "${SHARED:-}" ] || exit 0
problems=$SHARED/data/problems/fforum-1-19.obf
command_json solve --check "$problems" | jq -r '"\(.move) \(.score) \(.nodes)"' >expected
compile "$crate/examples/solve.c" solve
checked ./solve <"$problems" 2>stopped | diff expected - || { cat stopped && false; }
grep '^stopped at depth' stopped
read -ra flags < <(pkg-config --static --cflags --libs outflank)
cc -static "$crate/examples/solve.c" "${flags[@]}" -o solve-static 2>warnings || { cat warnings && false; }
./solve-static <"$problems" | diff expected -
echo "$(wc -l <expected) problems have the command's moves, scores and nodes"
