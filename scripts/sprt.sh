#!/usr/bin/env bash
# Tests whether the working tree plays better than a git revision. Run it inside the repository.
#
#   scripts/sprt.sh REVISION [MATCH OPTION...]
#   BOUNDS=-10,0 CLOCK=5+0.05 scripts/sprt.sh main --jobs 4 --out change.ggf --resume
#
# BOUNDS are the Elo hypotheses, CLOCK is the time for a game, ARGUMENTS go to both engines.
set -euo pipefail
revision=${1:?usage: $0 REVISION [MATCH OPTION...]}
shift
root=$(git rev-parse --show-toplevel)
commit=$(git rev-parse --verify "$revision^{commit}")
store=$root/target/sprt
mkdir -p "$store"

base=$store/$commit
if [ ! -x "$base" ]; then
  sources=$(mktemp -d)
  trap 'rm -rf "$sources"' EXIT
  # With new time stamps (-m), or cargo would take the last revision's build for this one's.
  git -C "$root" archive "$commit" | tar -x -m -C "$sources"
  cargo build --release --manifest-path "$sources/Cargo.toml" --target-dir "$store/build"
  mv "$store/build/release/outflank" "$base"
fi

# A copy named after its contents, so that you can go on building while the match runs.
cargo build --release --manifest-path "$root/Cargo.toml" --target-dir "$root/target"
new=$store/$(git hash-object "$root/target/release/outflank")
[ -x "$new" ] || cp "$root/target/release/outflank" "$new"

arguments="gtp --no-book --threads 1 ${ARGUMENTS:-}"
"$new" match "$(printf %q "$new") $arguments" "$(printf %q "$base") $arguments" \
  --first "name=working tree" --second "name=${commit:0:12}" \
  --sprt "${BOUNDS:-0,10}" --clock "${CLOCK:-1+0.01}" "$@"
