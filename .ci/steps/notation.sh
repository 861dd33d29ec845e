#!/usr/bin/env bash
# The sample inputs read as expected.tsv says, and every WTHOR game loads and survives each notation.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
  echo "notation: $*" >&2
  exit 1
}

# Each record's last board and the side that really moves next, or "-" once the game is over.
# A pass is ignored after the end, legal when forced and refused otherwise, which tells them apart.
readings() {
  "$OUTFLANK" convert --to board "$@" | while read -r board side; do
    if ! passed=$("$OUTFLANK" convert --to board <<<"$board $side pass" 2>/dev/null); then
      echo "$board $side"
    elif [ "$passed" = "$board $side" ]; then
      echo "$board -"
    else
      echo "$passed"
    fi
  done | paste -sd '|'
}

check_refusal() {
  local file=$1 facts=$2 status=0 fact
  "$OUTFLANK" convert --to board - <"$file" >/dev/null 2>"$scratch/message" || status=$?
  [ "$status" = 1 ] || fail "$file: exit status $status instead of 1"
  while read -r fact; do
    grep -qwF -e "$fact" "$scratch/message" || fail "$file: no '$fact' in: $(cat "$scratch/message")"
  done <<<"${facts//; /$'\n'}"
}

files=0
# The samples in a folder, read with any further options.
check_folder() {
  local folder=$SHARED/$1 name outcome expected found
  while IFS=$'\t' read -r name outcome expected; do
    if [ "$outcome" = ok ]; then
      found=$(readings "$folder/$name" "${@:2}") || fail "$name is refused"
      [ "$found" = "$expected" ] || fail "$name reads as $found instead of $expected"
    else
      check_refusal "$folder/$name" "$expected"
    fi
    files=$((files + 1))
  done < <(tail -n +2 "$folder/expected.tsv")
}

check_folder inputs
check_folder more-inputs
check_folder inputs-with-side --side black
check_folder reported-inputs
[ "$files" -ge 69 ] || fail "only $files sample inputs"

# A reported sample, converted to each notation in turn, holds this text.
check_kept() {
  local name=$1 formats=$2 expected=$3 text format
  text=$(cat "$SHARED/reported-inputs/$name")
  for format in $formats; do
    text=$("$OUTFLANK" convert --to "$format" <<<"$text")
  done
  grep -qF -e "$expected" <<<"${text//$'\n'/ }" || fail "$name as $formats lacks '$expected': $text"
}

for formats in pgn "sgf pgn"; do
  check_kept chess-result.sgf "$formats" '[Result "1-0"]'
  check_kept commented.pgn "$formats" "$(tail -n 1 "$SHARED/reported-inputs/commented.pgn")"
  check_kept movetext-no-tags.pgn "$formats" "$(cat "$SHARED/reported-inputs/movetext-no-tags.pgn")"
  check_kept phone-message.txt "$formats" '[Black "Ann"] [White "Bo"] [Result "41-23"]'
  check_kept openings-slash-comments.txt "$formats" '[Opening "Low-Tide"]'
  check_kept openings-name-equals.txt "$formats" '[Opening "Orchard Gate(narrow)"]'
done
check_kept chess-result.sgf sgf 'RE[B+]'

"$OUTFLANK" convert --to transcript "$SHARED"/data/games/*.wtb >"$scratch/games"
games=$(wc -l <"$scratch/games")
[ "$games" -eq 5811 ] || fail "$games WTHOR games instead of 5811"
for format in ggf pgn sgf; do
  "$OUTFLANK" convert --to "$format" "$SHARED"/data/games/*.wtb |
    "$OUTFLANK" convert --to transcript | cmp - "$scratch/games"
done
echo "$files sample inputs and $games games read as expected"
