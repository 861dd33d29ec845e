# shellcheck shell=bash
# Sourced, it installs the Python tools of the steps into the folder $tools. Steps run side by side,
# so they take turns here.
tools=$PWD/target/python-tools
mkdir -p target
(
  flock 9
  [ -x "$tools/bin/pip" ] || python3 -m venv "$tools"
  "$tools/bin/pip" install --quiet ruff==0.17.8 mypy==2.5.0 statsmodels==0.15.0
) 9>"$tools.lock"
