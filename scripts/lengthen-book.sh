#!/usr/bin/env bash
# Follows the best line of each main opening to its solved end, since a value swings until then. It
# stops sooner if the book reaches a size. Run it again after an interruption and it goes on where it was.
#
#   scripts/lengthen-book.sh BOOK POSITIONS [OPTION...]
#
# The options, such as --weights FILE, go to every search. OUTFLANK is the program.
set -euo pipefail
book=${1:?usage: $0 BOOK POSITIONS [OPTION...]}
positions=${2:?usage: $0 BOOK POSITIONS [OPTION...]}
options=("${@:3}")
root=$(cd "$(dirname "$0")/.." && pwd)
outflank=${OUTFLANK:-$root/target/release/outflank}
# The built-in book's searches solve 22 empties, so a line of this many plies ends with a proven move.
solved_plies=39
# An opening with this many named continuations is a main one.
main_continuations=3
# The positions that are added between two looks at the lines.
step=128

mapfile -t named < <(grep -o '^f5[a-h1-8]*' "$root/assets/opening-names.tsv")
is_main() { [ "$(printf '%s\n' "${named[@]}" | grep -c "^$1.")" -ge $main_continuations ]; }
mapfile -t main < <(for opening in "${named[@]}"; do ! is_main "$opening" || echo "${#opening} $opening"; done | sort -n | cut -d ' ' -f 2)

summary=$("$outflank" book show "$book")
size=${summary%% *}
is_solved() {
  local line
  read -r _ _ line < <("$outflank" book show "$book" --after "$1" | sed -n 2p)
  [ $((${#1} / 2 + $(wc -w <<<"$line"))) -ge $solved_plies ]
}

for wanted in $(seq $((size + step)) $step "$positions"); do
  unsolved=
  for opening in "${main[@]}"; do is_solved "$opening" || { unsolved=$opening && break; }; done
  [ -n "$unsolved" ] || break
  "$outflank" book build "$book" --positions "$wanted" --ply-cost 0.02 --after "$unsolved" "${options[@]}"
done
