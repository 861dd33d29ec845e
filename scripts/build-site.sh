#!/usr/bin/env bash
# Builds the analysis board as a static site, with the engine as WebAssembly.
#
#   scripts/build-site.sh [FOLDER]
#
# FOLDER, by default dist/site, must be empty or hold an earlier build. The site runs on the npm package,
# which build-wasm.sh builds unless PACKAGE names a tarball of build-npm.sh from the same source.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
site=${1:-$root/dist/site}
crate=$root/bindings/wasm

is_a_build() { [ -f "$site/package/wasm/engine.packed" ] || [ -f "$site/wasm/engine.packed" ]; }
if [ -n "$(ls -A "$site" 2>/dev/null)" ] && ! is_a_build; then
  echo "$site: it holds other files than an earlier build" >&2
  exit 1
fi

draft=$(mktemp -d)
trap 'rm -rf "$draft"' EXIT
cp -R "$root/src/app/web/page/." "$crate/site/." "$draft"
if [ -n "${PACKAGE:-}" ]; then
  tar -xzf "$PACKAGE" -C "$draft"
else
  "$root/scripts/build-wasm.sh"
  cp -R "$root/target/wasm/package" "$draft"
fi
# The page has no use for the class `Game`, nor for types.
(cd "$draft" && rm -f messages.d.ts package/{README.md,package.json,index.*,game.js,wasm/game*})

files=$(cd "$draft" && find . -type f ! -name service-worker.js | sort | xargs)
release=$(cd "$draft" && xargs cat <<<"$files" | cksum | cut -d' ' -f1)
sed "s|{{release}}|$release|; s|{{files}}|$files|" "$crate/site/service-worker.js" >"$draft/service-worker.js"

mkdir -p "$site"
cp -R "$draft/." "$site"
echo "$site: $(tar -cz -C "$draft" . | wc -c | xargs) bytes compressed"
