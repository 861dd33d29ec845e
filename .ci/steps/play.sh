#!/usr/bin/env bash
# A whole game in a real terminal, with a save and a load, and the terminal after each kind of exit.
set -euo pipefail
unset NO_COLOR TMUX
export LC_ALL=C.UTF-8

work=$(mktemp -d)
cd "$work"
terminal() { tmux -S "$work/socket" -f /dev/null "$@"; }
trap 'terminal kill-server 2>/dev/null || true; rm -rf "$work"' EXIT

screen() { terminal capture-pane -p -J; }
press() { terminal send-keys "$@"; }
fail() { echo "play.sh: $1" >&2; screen >&2; exit 1; }

# Waits until a command succeeds. The limit only keeps a failure from hanging.
wait_until() {
  local deadline=$((SECONDS + 60))
  until "$@"; do
    ((SECONDS < deadline)) || fail "waited in vain for: $*"
    sleep 0.02
  done
}
shows() { [[ $(screen) =~ $1 ]]; }
expect() { wait_until shows "$1"; }

# Runs the game in a new window, between two readings of the terminal's settings.
cat >game.sh <<'SCRIPT'
stty -g >before
sh -c 'echo $$ >pid; exec "$@"' sh "$OUTFLANK" play --no-animation --threads 1 --seed 1 "$@"
status=$?
stty -g >after
echo "status $status"
exec cat
SCRIPT
terminal new-session -d -x 80 -y 24 cat
start() { terminal new-window sh game.sh "$@"; }

expect_restored_with_status() {
  expect "status $1"
  cmp before after
  [ "$(terminal display -p '#{alternate_on} #{mouse_any_flag} #{cursor_flag}')" = "0 0 1" ] ||
    fail "the screen, the mouse or the cursor was not given back"
}

# Plays legal moves and passes, until a move number is reached or the game is over.
play_until() {
  local status
  while wait_until is_our_turn_after "${status:-none}"; do
    status=${BASH_REMATCH[1]}
    [[ $status == "Game over"* || ${BASH_REMATCH[2]:-0} -ge $1 ]] && return
    press Tab Enter
  done
}
# Two passes in a row look alike but for the opponent's move between them.
is_our_turn_after() {
  shows '(Game over)' && return
  shows '(Move ([0-9]+): your turn|You have no move[^|]*played [a-h][1-8])' && [ "${BASH_REMATCH[1]}" != "$1" ]
}

echo "a whole game"
start --level 2
expect 'Move 1: your turn as Black'
expect 'White  2  level 2'
press a 1
expect 'You cannot play a1: it flips no disc'
press f 5
expect 'Move 3: your turn'
press u
expect 'Move 1: your turn'
# The left button goes down and up on d3.
press -l $'\e[<0;22;7M\e[<0;22;7m'
expect '1\. d3 .*Move 3: your turn'
press i
expect 'Best is [a-h][1-8], scoring'
press i o Up Enter
expect 'White +[0-9]+  level 1'
play_until 21

press s
expect 'Save as'
press -l half
press Enter
expect 'Saved half\.ggf'
half=$("$OUTFLANK" convert --to transcript half.ggf)
press n Down Enter
expect 'Move 2: your turn as White'
press l Enter
expect 'Loaded half\.ggf'
expect 'your turn as Black'
play_until 99

expect 'Discs lost: you [0-9]'
press Home
expect 'You played 1\. d3'
press End
expect 'Game over: [a-z ,]+[0-9]+-[0-9]+'
[[ $(screen) =~ Game\ over:[a-z\ ,]+([0-9]+)-([0-9]+) ]]
margin=$((BASH_REMATCH[1] - BASH_REMATCH[2]))
press s
expect 'Save as'
press Enter
expect 'half\.ggf already exists'
press n
press -l whole.ggf
press Enter
expect 'Saved whole\.ggf'
press q
expect_restored_with_status 0

whole=$("$OUTFLANK" convert --to transcript whole.ggf)
[[ $("$OUTFLANK" convert --to transcript half.ggf) == "$half" && $whole == "$half"?* ]]
grep -qF "RE[$(printf %+d $margin).000]" whole.ggf
shows "$whole" || fail "the moves were not printed"
echo "$whole $margin"

echo "Ctrl-C during an endless search, in a window that shrinks"
echo d3e3f3e2f4c5c6g4f1c2d2c4g2d1b3b7h4c3b5f5 >middle.txt
start --depth 60 --no-book --colour white middle.txt
expect 'Black is thinking'
terminal resize-window -x 20 -y 3
expect 'The board needs'
terminal resize-window -x 80 -y 24
expect 'Black is thinking'
press C-c
expect_restored_with_status 130

for signal in TERM HUP; do
  echo "SIG$signal"
  start
  expect 'Move 1: your turn'
  press f 5
  expect 'Move 3: your turn'
  kill -s $signal "$(cat pid)"
  expect_restored_with_status $((128 + $(kill -l $signal)))
  "$OUTFLANK" convert --to transcript outflank-1.ggf | grep -q '^f5'
  rm outflank-1.ggf
done

echo "a window that is closed"
start --player frey
expect 'White  2  frey'
press c 4
expect 'Move 3: your turn'
terminal kill-window
wait_until test -e outflank-1.ggf

echo "no terminal"
status=0
"$OUTFLANK" play </dev/null 2>message || status=$?
[ $status = 2 ]
grep -q 'needs a terminal' message
