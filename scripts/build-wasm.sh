#!/usr/bin/env bash
# Puts the files of the npm package together in target/wasm/package, for build-npm.sh and build-site.sh.
#
# It needs Rust's target wasm32-unknown-unknown. PROFILE=quick builds larger and slower modules sooner.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
crate=$root/bindings/wasm built=$root/target/wasm target=wasm32-unknown-unknown profile=${PROFILE:-release}
package=$built/package

RUSTFLAGS='-C target-feature=+simd128' cargo build --quiet --locked --profile "$profile" --target $target \
  --manifest-path "$crate/Cargo.toml" --target-dir "$built"
rm -rf "$package"
cp -R "$crate/package" "$package"
cp "$root/LICENSE" "$package"
# The modules' types stay out of the package, for the type checker of this project alone.
cargo run --quiet --locked --manifest-path "$crate/bind/Cargo.toml" --target-dir "$built" -- \
  "$built/bound/package/wasm" "$built/$target/$profile"/{engine,game,study}.wasm

mkdir "$package/wasm"
cd "$built/bound/package/wasm"
printf 'export default "%s";\n' "$(base64 <game_bg.wasm | tr -d '\r\n')" >game-base64.js
gzip --best --no-name <engine_bg.wasm >engine.packed
cp ./*.js engine.packed study_bg.wasm "$package/wasm"
