#!/bin/sh
# An engine with one fault, for both protocols: mock_engine.sh FAULT REAL_ENGINE [ARGUMENT...]
# The fault needs the file `armed` in the working directory, and removes it. Without that file this
# is the real engine, so a restart cures it.
fault=$1
shift
rm armed 2>/dev/null || exec "$@"

# Says that the engine has got this far, and waits to be killed, along with a child of its own.
# Both hold the pipe `alive` open, so whoever reads that to its end knows that they are gone.
hang() {
  trap '' HUP INT TERM
  exec 9>alive
  (sleep 30; echo survived >&9) &
  echo hanging >&9
  wait
}

case $fault in
  flood)
    yes 'a line that nobody asked for' | head -c 4000000 >&2
    head -c 1000000 /dev/zero
    printf '\n\377\376 a banner\n=====\n'
    exec "$@" ;;
  hang-in-game-7)
    games=-1 # The greeting clears the board too.
    while read -r line; do
      [ "$line" = clear_board ] && games=$((games + 1))
      [ "$games" = 7 ] && hang
      echo "$line"
    done | "$@"
    exit ;;
  held)
    # Its first move waits for a line in the pipe `go`.
    while read -r line; do
      case $line in genmove*) [ -p go ] && read -r _ <go && rm go ;; esac
      echo "$line"
    done | "$@"
    exit ;;
esac

answer() {
  if [ "$command" = go ]; then echo "=== $1"; else printf '= %s\n\n' "$1"; fi
}

while read -r command arguments; do
  echo "$command $arguments" >>commands
  case $fault:$command:$arguments in
    crash:genmove:* | crash:go:*) echo 'out of cheese' >&2; exit 3 ;;
    crash-leaving-child:genmove:*) sleep 30 & exit 3 ;;
    silent:genmove:* | silent:go:*) sleep 30 ;;
    babble:genmove:* | babble:go:*) yes 'status thinking' ;;
    hang:genmove:*) hang ;;
    say-*:genmove:* | say-*:go:*) answer "${fault#say-}" ;;
    refuse:play:* | whole-seconds:time_*:*.* | no-clock:time_*) printf '? no\n\n' ;;
    *:genmove:*) answer resign ;;
    *:ping:*) echo "pong $arguments" ;;
    *:nboard:* | *:set:* | *:move:*) ;;
    *) answer '' ;;
  esac
done
