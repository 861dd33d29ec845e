#!/usr/bin/env bash
# Builds the C library, and installs it in a folder: include/outflank.h, and in lib/ the shared and
# the static library and pkgconfig/outflank.pc. The folder can be moved afterwards.
#
#   scripts/build-c.sh FOLDER [TARGET]
#
# TARGET is a Rust target, by default this machine's. If it ends in a version of glibc, as in
# x86_64-unknown-linux-gnu.2.17, cargo-zigbuild links for that. PROFILE=quick builds sooner.
set -euo pipefail
prefix=${1:?usage: $0 FOLDER [TARGET]} target=${2:-} profile=${PROFILE:-release}
root=$(cd "$(dirname "$0")/.." && pwd)
crate=$root/bindings/c
triple=${target%.2.*}
build=build
[ "$triple" = "$target" ] || build=zigbuild

cargo $build --quiet --locked --lib --profile "$profile" --manifest-path "$crate/Cargo.toml" \
  --target-dir "$root/target" ${target:+--target "$target"}

mkdir -p "$prefix/include" "$prefix/lib/pkgconfig"
cp "$crate/include/outflank.h" "$prefix/include"
for name in liboutflank.{so,dylib,a,dll.a} outflank.{dll,dll.lib,lib}; do
  file=$root/target/$triple/$profile/$name
  # Unlike cp, install does not write into a library that a running program has loaded.
  [ ! -f "$file" ] || install -m 644 "$file" "$prefix/lib"
done

# What Rust's standard library needs beside a static library. The C compiler adds its own runtime.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# shellcheck disable=SC2086
needed=$(rustc - ${RUSTFLAGS:-} --crate-type staticlib --print native-static-libs ${triple:+--target "$triple"} \
  --out-dir "$scratch" </dev/null 2>&1 | sed -n 's/ -lgcc_s//; s/.*native-static-libs: //p')

cat >"$prefix/lib/pkgconfig/outflank.pc" <<PC
prefix=\${pcfiledir}/../..
includedir=\${prefix}/include
libdir=\${prefix}/lib

Name: outflank
Description: An Othello engine and exact solver
Version: $(sed -n 's/^version = "\(.*\)"/\1/p' "$crate/Cargo.toml")
Cflags: -I\${includedir}
Libs: -L\${libdir} -loutflank
Libs.private: $needed
PC
