#!/usr/bin/env bash
# Runs the commands that the docs show.
set -euo pipefail
scripts/check_docs.py
