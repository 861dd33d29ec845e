#!/usr/bin/env bash
# The review page works in a real browser: tests/review_page.js uses it and reports into the page.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"$OUTFLANK" review --depth 2 --solve-from 14 --html "$work/page.html" tests/review_page.ggf >/dev/null
{ echo '<script>'; cat tests/review_page.js; echo '</script>'; } >>"$work/page.html"

flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
  --disable-component-update --disable-sync "--user-data-dir=$work/profile" "--window-size=1280,900")
[ "$(id -u)" != 0 ] || flags+=(--no-sandbox)
chromium "${flags[@]}" --dump-dom "file://$work/page.html" >"$work/dom" 2>"$work/log" || cat "$work/log"

grep -o 'data-test="[^"]*"' "$work/dom"
grep -q 'data-test="passed' "$work/dom"
