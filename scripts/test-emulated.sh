#!/usr/bin/env bash
# Runs the tests of the protocols and the pipes as another platform, on x86-64 Linux.
#
#   scripts/test-emulated.sh aarch64 [TEST...]   # gcc-aarch64-linux-gnu, libc6-dev-arm64-cross, qemu-user
#   scripts/test-emulated.sh neon                # the same packages; only the kernels and the node count
#   scripts/test-emulated.sh windows [TEST...]   # gcc-mingw-w64-x86-64-posix, wine
#
# Those are Debian's packages. It also needs jq, and Rust with the target or else with rust-src.
set -euo pipefail
cd "$(dirname "$0")/.."
case ${1:-} in
  aarch64 | neon)
    target=aarch64-unknown-linux-gnu
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
    export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu ;;
  windows) target=x86_64-pc-windows-gnu ;;
  *) echo "usage: $0 aarch64|neon|windows [TEST...]" >&2; exit 2 ;;
esac
tests=("${@:2}")
[ ${#tests[@]} -gt 0 ] || tests=(protocol pipes)

# Optimised, or each start of the program would take the emulator many seconds.
build=(cargo test --locked --profile quick --target "$target")
if [ ! -d "$(rustc --print target-libdir --target "$target")" ]; then
  export RUSTC_BOOTSTRAP=1
  build+=(-Zbuild-std)
fi
if [ "$1" = neon ]; then
  export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER=qemu-aarch64
  exec "${build[@]}" --lib --no-default-features -- kernel eval::network bench
fi
artifacts=$("${build[@]}" --no-run --message-format json-render-diagnostics "${tests[@]/#/--test=}")
program=$(jq -r 'select(.target.kind == ["bin"]).executable' <<<"$artifacts")
mapfile -t suites < <(jq -r 'select(.target.kind == ["test"]).executable' <<<"$artifacts")

if [ "$1" = aarch64 ]; then
  # The tests start the program themselves, so a script that emulates it takes its place.
  mv -f "$program" "$program.real"
  printf '#!/bin/sh\nexec qemu-aarch64 %q "$@"\n' "$program.real" >"$program"
  chmod +x "$program"
  trap 'mv -f "$program.real" "$program"' EXIT
  # The cap on address space in those tests leaves the emulator no room.
  run() { qemu-aarch64 "$1" --skip survival; }
else
  # Rust's random numbers come from a library that Wine 8.0 lacks.
  x86_64-w64-mingw32-gcc -shared -x c -o "$(dirname "$program")/bcryptprimitives.dll" - -ladvapi32 <<'C'
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return RtlGenRandom(data, size); }
C
  run() { WINEDEBUG=-all WINEPATH=$(dirname "$program") wine "$1"; }
fi
for suite in "${suites[@]}"; do
  run "$suite" || status=1
done
exit "${status:-0}"
