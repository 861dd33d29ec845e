#!/usr/bin/env bash
# Lints and type-checks the Python scripts that have type annotations.
set -euo pipefail
scripts=(scripts/{benchmark,benchmark_builds,benchmark_rows,binding_speed,check_docs,check_estimates,check_explorer,check_grades,check_layers,check_openings,check_ratings,check_scale,count_instructions,measure_rounds,profile_tiers}.py scripts/release/licenses.py bindings/speed/features.py)
# shellcheck source=.ci/python-tools.sh
. .ci/python-tools.sh

"$tools/bin/ruff" check --no-cache --line-length 100 "${scripts[@]}"
"$tools/bin/ruff" format --no-cache --line-length 100 --check "${scripts[@]}"
# The driver in bindings/speed imports the package, which wheel.sh checks.
MYPYPATH=bindings/python/python "$tools/bin/mypy" --strict --follow-imports silent --cache-dir "$tools/cache" "${scripts[@]}"
