#!/bin/sh
# The command of a tmux pane. It becomes the program that a launch file names, in the folder and with the
# environment given there. The file is read as data and never evaluated, and none of it is on a command line.

# First drop the tmux server's environment, which may be days old.
# A pane always takes 24-bit colour, and tmux reduces it for each terminal that cannot show it.
if [ "$2" != clean ]; then
	[ "$TERM" = screen ] && TERM=screen-256color
	exec /usr/bin/env -i "TERM=$TERM" "TMUX=$TMUX" "TMUX_PANE=$TMUX_PANE" TERM_PROGRAM=tmux \
		"TERM_PROGRAM_VERSION=$TERM_PROGRAM_VERSION" COLORTERM=truecolor CLAUDE_CODE_TMUX_TRUECOLOR=1 \
		/bin/sh "$0" "$1" clean
fi

# A program that suspends itself waits for a shell to continue it, and this pane has none. This stands in for one.
continue_when_suspended() {
	trap 'kill -s CONT 0' TSTP
	cd /
	while kill -0 $$; do
		sleep 600 &
		# A signal ends the wait early. If `sleep` itself has failed, there is no point in going on.
		until wait $!; do kill -0 $! || return; done
	done
}
(continue_when_suspended &) </dev/null >/dev/null 2>&1

exec 3<"$1"
rm -f -- "$1"
set --
forkline_entry=
while IFS= read -r forkline_line <&3; do
	case $forkline_line in
	+*)
		forkline_entry="$forkline_entry
${forkline_line#?}"
		continue
		;;
	esac
	case $forkline_entry in
	L*) exec 2>"${forkline_entry#?}" ;;
	D*) cd -- "${forkline_entry#?}" || exit 1 ;;
	E*) command export "${forkline_entry#?}" 2>/dev/null ;;
	A*) set -- "$@" "${forkline_entry#?}" ;;
	esac
	forkline_entry=$forkline_line
done
unset OLDPWD
exec "$@" 3<&-
