#!/usr/bin/env bash
# Under qemu, the NEON kernel passes the kernels' tests and counts the nodes of `bench --quick`.
set -euo pipefail
[ "$(uname -m)" = x86_64 ] || { echo "skipped: an ARM machine has run these with cargo test"; exit 77; }

# shellcheck source=.ci/cross-toolchain.sh
. .ci/cross-toolchain.sh
# The build takes far longer than these few tests.
CARGO_PROFILE_QUICK_OPT_LEVEL=1 scripts/test-emulated.sh neon
