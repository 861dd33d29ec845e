#!/usr/bin/env bash
# Puts the files of the npm package together in target/wasm/package, for build-npm.sh and build-site.sh.
#
# It needs Rust's target wasm32-unknown-unknown, and installs wasm-bindgen into target/ if the PATH has
# not the right one. PROFILE=quick builds larger and slower modules sooner.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
crate=$root/bindings/wasm built=$root/target/wasm target=wasm32-unknown-unknown profile=${PROFILE:-release}
package=$built/package

version=$(sed -n 's/^wasm-bindgen = "=\(.*\)"/\1/p' "$crate/Cargo.toml")
PATH=$root/target/wasm-bindgen/bin:$PATH
if [ "$(wasm-bindgen --version 2>/dev/null)" != "wasm-bindgen $version" ]; then
  cargo install --quiet --debug --root "$root/target/wasm-bindgen" --version "$version" \
    --bin wasm-bindgen wasm-bindgen-cli
fi

RUSTFLAGS='-C target-feature=+simd128' cargo build --quiet --locked --profile "$profile" --target $target \
  --manifest-path "$crate/Cargo.toml" --target-dir "$built"
rm -rf "$package"
cp -R "$crate/package" "$package"
cp "$root/LICENSE" "$package"
# The modules' types stay out of the package, for the type checker of this project alone.
for name in engine game study; do
  wasm-bindgen --target web --omit-default-module-path --remove-name-section --out-dir "$built/bound/package/wasm" \
    "$built/$target/$profile/$name.wasm"
done

mkdir "$package/wasm"
cd "$built/bound/package/wasm"
printf 'export default "%s";\n' "$(base64 <game_bg.wasm | tr -d '\r\n')" >game-base64.js
gzip --no-name <engine_bg.wasm >engine.packed
cp ./*.js engine.packed study_bg.wasm "$package/wasm"
