#!/usr/bin/env bash
# Runs the commands that the docs show.
set -euo pipefail
scripts/check_docs.py README.md CONTRIBUTING.md docs/{book,players,python,training,architecture,performance,limits,guis,install,levels,matches,play,tournaments,web,tour-*}.md
