#!/usr/bin/env bash
# The library without the command: few crates, its own tests and examples, and a WebAssembly build.
set -euo pipefail
max_crates=50
wasm=wasm32-unknown-unknown

crates=$(cargo tree --locked --no-default-features -e normal --prefix none | cut -d' ' -f1,2 | sort -u)
count=$(wc -l <<<"$crates")
echo "$count crates"
[ "$count" -le $max_crates ]
if grep -E '^(clap|crossterm|ratatui|indicatif|console|signal-hook|ctrlc|rustix)' <<<"$crates"; then
  echo "the library has no use for arguments, terminals or signals" >&2
  exit 1
fi

cargo clippy --no-default-features --all-targets -- -D warnings
cargo test --no-default-features --quiet
RUSTDOCFLAGS='-D warnings' cargo doc --no-default-features --no-deps --quiet
for example in examples/*.rs; do
  cargo run --no-default-features --quiet --example "$(basename "$example" .rs)" | tail -n 1
done

# Where rustup cannot add the target, conda-forge has a toolchain with it.
if [ ! -d "$(rustc --print target-libdir --target $wasm)" ]; then
  if command -v micromamba >/dev/null; then
    tools=$PWD/target/wasm-toolchain
    [ -x "$tools/bin/cargo" ] ||
      micromamba create --quiet -y -p "$tools" -c conda-forge rust=1.96 rust-std-$wasm=1.96
    export PATH=$tools/bin:$PATH CARGO_TARGET_DIR=target/wasm
    export CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc
  else
    rustup target add $wasm
  fi
fi
RUSTFLAGS='-D warnings' cargo build --locked --lib --no-default-features --target $wasm
