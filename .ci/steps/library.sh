#!/usr/bin/env bash
# The library without the command: few crates, its docs and examples, and WebAssembly without vectors.
set -euo pipefail
max_crates=50

crates=$(cargo tree --locked --no-default-features -e normal --prefix none | cut -d' ' -f1,2 | sort -u)
count=$(wc -l <<<"$crates")
echo "$count crates"
[ "$count" -le $max_crates ]
if grep -E '^(clap|crossterm|ratatui|indicatif|console|signal-hook|ctrlc|rustix)' <<<"$crates"; then
  echo "the library has no use for arguments, terminals or signals" >&2
  exit 1
fi

# The tests are those that `cargo test` has run, so here it is enough that they and the examples compile.
cargo clippy --no-default-features --all-targets --features tally -- -D warnings
RUSTDOCFLAGS='-D warnings' cargo doc --no-default-features --no-deps --quiet
for example in examples/*.rs; do
  cargo run --quiet --example "$(basename "$example" .rs)" | tail -n 1
done

# shellcheck source=.ci/cross-toolchain.sh
. .ci/cross-toolchain.sh
RUSTFLAGS='-D warnings' cargo check --locked --lib --no-default-features --target $wasm --target-dir target/wasm
