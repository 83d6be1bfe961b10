#!/bin/sh
# Starts Gemini once the user has answered its question about the folder. Forkline never answers it.
# Gemini would send its prompt behind that dialog, and again as it restarts. So a Gemini with no prompt asks first.
# Arguments: the file of answers, this folder as that file spells it, Gemini's path, and Gemini's arguments.
answers=$1 folder=$2 gemini=$3
shift 3

is_answered() {
	grep -qsiF -- "$folder" "$answers"
}

# A command in the background has no input unless it is given one.
exec 3<&0
GEMINI_CLI_NO_RELAUNCH=true "$gemini" --extensions none <&3 3<&- &
asking=$!
exec 3<&-

while kill -0 "$asking" 2>/dev/null && ! is_answered; do sleep 0.5; done
kill "$asking" 2>/dev/null
wait "$asking"
status=$?
is_answered || exit "$status"

printf '\033[H\033[2J'
exec "$gemini" "$@"
