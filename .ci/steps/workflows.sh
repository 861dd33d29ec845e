#!/usr/bin/env bash
# The GitHub workflows pass actionlint.
set -euo pipefail
tools=$PWD/target/actionlint
if ! command -v actionlint >/dev/null; then
  command -v micromamba >/dev/null || { echo "skipped: no actionlint or micromamba"; exit 77; }
  [ -x "$tools/bin/actionlint" ] || micromamba create --quiet -y -p "$tools" -c conda-forge actionlint
  PATH=$tools/bin:$PATH
fi
actionlint .github/workflows/*.yml
