#!/usr/bin/env bash
# Packs the npm package as FOLDER/outflank-VERSION.tgz, and prints that path.
#
#   scripts/build-npm.sh FOLDER
#
# It needs npm, Python for the list of licences, and what build-wasm.sh needs.
set -euo pipefail
folder=${1:?usage: $0 FOLDER}
root=$(cd "$(dirname "$0")/.." && pwd)
package=$root/target/wasm/package

mkdir -p "$folder"
folder=$(cd "$folder" && pwd)
"$root/scripts/build-wasm.sh"
python3 "$root/scripts/release/licenses.py" "$root/bindings/wasm" wasm32-unknown-unknown "$package/LICENSE-THIRD-PARTY"
cp "$root/docs/javascript.md" "$package/README.md"
name=$(cd "$package" && npm pack --loglevel error --pack-destination "$folder")
echo "$folder/$name"
