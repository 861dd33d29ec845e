#!/usr/bin/env bash
# Builds what a release holds for one platform, into dist/TARGET: an archive of the program with its
# manual and the C library, a wheel, and their checksums. Both hold the licences of the crates in them.
#
#   scripts/release/build.sh [TARGET]
#
# TARGET is by default this machine's. It needs Rust with that target, and Python. For Linux,
# Zig links them against glibc 2.17.
set -euo pipefail
target=${1:-$(rustc --print host-tuple)}
cd "$(dirname "$0")/../.."
# shellcheck source=scripts/release/common.sh
. scripts/release/common.sh
export CARGO_TARGET_DIR=$PWD/target
dist=$PWD/dist/$target
name=outflank-$target
rm -rf "$dist"
mkdir -p "$dist/$name"

use_environment target/release-tools
python -m pip install --quiet "$(grep ^maturin bindings/python/requirements-dev.txt)"
python scripts/release/licenses.py . "$target" "$dist/$name/LICENSE-THIRD-PARTY"
mkdir "$dist/$name/lib"
python scripts/release/licenses.py bindings/c "$target" "$dist/$name/lib/LICENSE-THIRD-PARTY"
python scripts/release/licenses.py bindings/python "$target" bindings/python/LICENSE-THIRD-PARTY
wheel=(maturin build --release --target "$target" --out "$dist")
if [[ $target = *-linux-gnu ]]; then
  python -m pip install --quiet cargo-zigbuild==0.24.1 ziglang==0.17.1
  cargo zigbuild --release --locked --target "$target.2.17"
  scripts/build-c.sh "$dist/$name" "$target.2.17"
  wheel+=(--zig --compatibility manylinux2014)
else
  # With the C runtime inside, so that nothing else has to be installed.
  [[ $target != *-msvc ]] || export RUSTFLAGS='-C target-feature=+crt-static'
  cargo build --release --locked --target "$target"
  scripts/build-c.sh "$dist/$name" "$target"
fi
(cd bindings/python && "${wheel[@]}") || exit

program=outflank format=gztar
[[ $target != *-windows-* ]] || program=outflank.exe format=zip
cp -R "target/$target/release/$program" README.md LICENSE protocol.md docs "$dist/$name"
cd "$dist"
python -c "import shutil; shutil.make_archive('$name', '$format', '.', '$name')"
rm -r "$name"
sha256 outflank* >"SHA256SUMS-$target"
