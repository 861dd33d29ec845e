#!/usr/bin/env bash
# The npm package and the analysis board: their scripts are linted and typed, the package works as a user
# installs it, and the board works in Chromium and WebKit with both engines.
set -euo pipefail
max_site_bytes=10000000
tools=tests/web/node_modules/.bin

PACKAGE=$(
  # shellcheck source=.ci/cross-toolchain.sh
  . .ci/cross-toolchain.sh >&2
  PROFILE=quick scripts/build-npm.sh target/npm
)
export PACKAGE
scripts/build-site.sh target/site
[ "$(tar -cz -C target/site . | wc -c)" -lt $max_site_bytes ]
cargo fmt --check --manifest-path bindings/wasm/Cargo.toml -p outflank-wasm -p bind
cargo clippy --quiet --locked --workspace --manifest-path bindings/wasm/Cargo.toml --target-dir target -- -D warnings

npm ci --prefix tests/web --no-audit --no-fund --loglevel error
$tools/eslint --config tests/web/eslint.config.js src/app/web bindings/wasm/{package,site} bindings/speed tests/web
$tools/tsc --project tests/web/tsconfig.page.json
$tools/tsc --project tests/web/tsconfig.workers.json
SITE=$PWD/target/site node --test --test-concurrency=1 --test-reporter=spec tests/web/*.test.js
