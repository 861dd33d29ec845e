#!/usr/bin/env bash
# Lints and type-checks the Python scripts that have type annotations.
set -euo pipefail
scripts=(scripts/{binding_speed,check_docs,check_estimates,check_explorer,check_grades,check_layers,check_openings,check_ratings,count_instructions,measure_rounds,profile_tiers}.py scripts/release/licenses.py)
# shellcheck source=.ci/python-tools.sh
. .ci/python-tools.sh

"$tools/bin/ruff" check --no-cache --line-length 100 "${scripts[@]}"
"$tools/bin/ruff" format --no-cache --line-length 100 --check "${scripts[@]}"
"$tools/bin/mypy" --strict --cache-dir "$tools/cache" "${scripts[@]}"
