#!/usr/bin/env bash
# The analysis board: its scripts are linted and typed, and it works in Chromium and WebKit with both engines.
set -euo pipefail
max_site_bytes=10000000
tools=tests/web/node_modules/.bin

(
  # shellcheck source=.ci/cross-toolchain.sh
  . .ci/cross-toolchain.sh
  scripts/build-site.sh target/site
)
[ "$(tar -cz -C target/site . | wc -c)" -lt $max_site_bytes ]
cargo fmt --check --manifest-path bindings/wasm/Cargo.toml
cargo clippy --quiet --locked --manifest-path bindings/wasm/Cargo.toml --target-dir target \
  --features engine -- -D warnings

npm ci --prefix tests/web --no-audit --no-fund --loglevel error
$tools/eslint --config tests/web/eslint.config.js src/app/web bindings/wasm/site tests/web
$tools/tsc --project tests/web/tsconfig.page.json
$tools/tsc --project tests/web/tsconfig.workers.json
SITE=$PWD/target/site node --test --test-concurrency=1 --test-reporter=spec tests/web/*.test.js
