#!/usr/bin/env bash
# Builds the Python wheel, and checks it in a clean environment with no Rust on the PATH.
set -euo pipefail
export CARGO_TARGET_DIR=$PWD/target
scripts=("$PWD/scripts/python_speed.py" "$PWD"/examples/*.py)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd bindings/python

python3 -m venv "$scratch/env"
bin=$scratch/env/bin
"$bin/pip" install --quiet -r requirements-dev.txt &
installing=$!
cmp LICENSE ../../LICENSE
cargo fmt --check
cargo clippy --locked --quiet -- -D warnings
wait $installing

"$bin/python" ../../scripts/release/licenses.py . "$(rustc --print host-tuple)" LICENSE-THIRD-PARTY
# This has the results of a release build in a fraction of its time, and shares the command's dependencies.
"$bin/maturin" build --quiet --profile quick --config profile.quick.package.outflank.opt-level=1 --out "$scratch"
"$bin/pip" install --quiet --no-index "$scratch"/*.whl
grep -q '^pyo3 v.*LICENSE-MIT' "$scratch"/env/lib/*/site-packages/outflank-*/licenses/LICENSE-THIRD-PARTY
[ "$("$bin/outflank" --version)" = "outflank $("$bin/python" -c 'import outflank as o; print(o.__version__)')" ]

"$bin/ruff" check --no-cache --config pyproject.toml . "${scripts[@]}"
"$bin/ruff" format --no-cache --config pyproject.toml --check . "${scripts[@]}"
"$bin/mypy" --cache-dir "$scratch/cache" python/outflank "${scripts[@]}"
(cd "$scratch" && "$bin/python" -m mypy.stubtest outflank._native)
PATH=$bin "$bin/pytest" --quiet -p no:cacheprovider
