#!/usr/bin/env bash
# Tries what build.sh has made, as a user with no Rust would, on the platform that it is for.
#
#   scripts/release/smoke.sh TARGET
set -euo pipefail
target=${1:?usage: $0 TARGET}
cd "$(dirname "$0")/../.."
# shellcheck source=scripts/release/common.sh
. scripts/release/common.sh
dist=$PWD/dist/$target example=$PWD/bindings/c/examples/solve.c
cd "$dist"
sha256 -c "SHA256SUMS-$target"

scratch=$(mktemp -d)
trap 'cd / && rm -rf "$scratch"' EXIT
cd "$scratch"
use_environment env
PATH=$(tr : '\n' <<<"$PATH" | while read -r folder; do
  [ -x "$folder/cargo" ] || printf '%s:' "$folder"
done)
PATH=${PATH%:}
python -c 'import shutil, sys; shutil.unpack_archive(sys.argv[1])' "$dist/outflank-$target".*
python -m pip install --quiet --no-index "$dist"/*.whl

grep -q '^nom v' "outflank-$target/LICENSE-THIRD-PARTY"
find env -name LICENSE-THIRD-PARTY -exec grep '^pyo3 v' {} + | grep pyo3
[[ $target != *-linux-gnu ]] || ls "$dist"/*manylinux2014*.whl

native=./outflank-$target/outflank
[ "$("$native" bench --quick)" = "$(outflank bench --quick)" ]
for program in "$native" outflank; do
  printf 'play b f5\ngenmove w\n' | "$program" --level 3 | grep '^= [a-h][1-8]'
  "$program" tournament --levels 1-3 --games 2 | grep '^6 of 6 games'
done
python -c 'import ctypes, glob, sys
[path] = [it for it in glob.glob(sys.argv[1] + "/lib/*") if it.endswith((".so", ".dylib", ".dll"))]
sys.exit(ctypes.CDLL(path).outflank_engine_new(None, ctypes.byref(ctypes.c_void_p())))' "./outflank-$target"
# The example uses POSIX threads.
if [[ $target != *-windows-* ]]; then
  lib=$PWD/outflank-$target/lib
  read -ra flags < <(PKG_CONFIG_PATH=$lib/pkgconfig pkg-config --cflags --libs outflank)
  cc "$example" "${flags[@]}" -pthread -Wl,-rpath,"$lib" -o solve
  ./solve <<<"--OOOO---XXXXXX-XXXOOXXX-XOXXOXXXXXXXXXOOXOOOXXO-OOOOOXO-OOXOO-O X" | grep '^a8 -20 '
fi
python - <<'PYTHON'
import outflank

game, engine = outflank.Game(), outflank.Engine(level=3)
while not game.is_over():
    game.play(engine.choose(game))
print(game, game.result())
PYTHON
