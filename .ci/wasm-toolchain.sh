# shellcheck shell=bash
# Sourced, it makes `cargo` able to build for WebAssembly. Where rustup cannot add the target,
# conda-forge has a toolchain with it.
wasm=wasm32-unknown-unknown
if [ ! -d "$(rustc --print target-libdir --target $wasm)" ]; then
  if command -v micromamba >/dev/null; then
    toolchain=$PWD/target/wasm-toolchain
    [ -x "$toolchain/bin/cargo" ] ||
      micromamba create --quiet -y -p "$toolchain" -c conda-forge rust=1.96 rust-std-$wasm=1.96
    export PATH=$toolchain/bin:$PATH CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc
  else
    rustup target add $wasm
  fi
fi
