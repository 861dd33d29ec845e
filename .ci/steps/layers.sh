#!/usr/bin/env bash
# Modules use only those above them in docs/architecture.md, and files import each other one way.
set -euo pipefail
scripts/check_layers.py
