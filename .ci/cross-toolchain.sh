# shellcheck shell=bash
# Sourced, it makes `cargo` able to build for WebAssembly and for ARM. Where rustup cannot add those
# targets, conda-forge has a toolchain with the first, and with the source to build the second from.
wasm=wasm32-unknown-unknown arm=aarch64-unknown-linux-gnu
has_target() { [ -d "$(rustc --print target-libdir --target "$1")" ]; }
if ! has_target $wasm || ! has_target $arm; then
  if command -v micromamba >/dev/null; then
    toolchain=$PWD/target/cross-toolchain
    # Steps run side by side, so they take turns here.
    mkdir -p target
    (
      flock 9
      [ -x "$toolchain/bin/cargo" ] ||
        micromamba create --quiet -y -p "$toolchain" -c conda-forge rust=1.96 rust-src=1.96 rust-std-$wasm=1.96
    ) 9>target/cross-toolchain.lock
    export PATH=$toolchain/bin:$PATH CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc
  else
    flock "$(rustup show home)" rustup target add $wasm $arm
  fi
fi
