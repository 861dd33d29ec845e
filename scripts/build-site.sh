#!/usr/bin/env bash
# Builds the analysis board as a static site, with the engine as WebAssembly.
#
#   scripts/build-site.sh [FOLDER]
#
# FOLDER, by default dist/site, must be empty or hold an earlier build. It needs Rust's target
# wasm32-unknown-unknown, and installs wasm-bindgen into target/ if the PATH has not the right one.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
site=${1:-$root/dist/site}
crate=$root/bindings/wasm
target=wasm32-unknown-unknown

if [ -n "$(ls -A "$site" 2>/dev/null)" ] && [ ! -f "$site/wasm/engine.packed" ]; then
  echo "$site: it holds other files than an earlier build" >&2
  exit 1
fi

version=$(sed -n 's/^wasm-bindgen = "=\(.*\)"/\1/p' "$crate/Cargo.toml")
PATH=$root/target/wasm-bindgen/bin:$PATH
if [ "$(wasm-bindgen --version 2>/dev/null)" != "wasm-bindgen $version" ]; then
  cargo install --quiet --debug --root "$root/target/wasm-bindgen" --version "$version" \
    --bin wasm-bindgen wasm-bindgen-cli
fi

draft=$(mktemp -d)
trap 'rm -rf "$draft"' EXIT
cp -R "$root/src/app/web/page/." "$crate/site/." "$draft"
rm "$draft/messages.d.ts"

# The module NAME, with these features. Its types stay in target/, for the type checker.
module() {
  local built=$root/target/wasm
  RUSTFLAGS='-C target-feature=+simd128' cargo build --quiet --locked --release --target $target \
    --manifest-path "$crate/Cargo.toml" --target-dir "$built" --features "$2"
  wasm-bindgen --target web --remove-name-section --out-name "$1" --out-dir "$built/site/wasm" \
    "$built/$target/release/outflank_wasm.wasm"
  mkdir -p "$draft/wasm"
  cp "$built/site/wasm/$1.js" "$built/site/wasm/$1_bg.wasm" "$draft/wasm"
}
module board ''
module engine engine
gzip --no-name <"$draft/wasm/engine_bg.wasm" >"$draft/wasm/engine.packed"
rm "$draft/wasm/engine_bg.wasm"

files=$(cd "$draft" && find . -type f ! -name service-worker.js | sort | xargs)
release=$(cd "$draft" && xargs cat <<<"$files" | cksum | cut -d' ' -f1)
sed "s|{{release}}|$release|; s|{{files}}|$files|" "$crate/site/service-worker.js" >"$draft/service-worker.js"

mkdir -p "$site"
cp -R "$draft/." "$site"
echo "$site: $(tar -cz -C "$draft" . | wc -c | xargs) bytes compressed"
