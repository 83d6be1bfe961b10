// The line that ssh gives to the far account's shell. It holds only Forkline's own words, and sh, bash, zsh and fish
// read it alike.

/** A login shell has the user's PATH. A version manager such as nvm may add to it only in an interactive one. */
const shellFlags = ['-l', '-il', '-i'];

/**
 * Runs `command` under the user's start-up files, and tries the next kind of shell while a program is not found.
 * Those files get no input, so that they can neither take what is meant for the command nor wait for an answer.
 */
export function inUserShell(command: string, firstStep = ':'): string {
	const steps = [
		firstStep,
		// A ctrl+c is for the command alone.
		'trap : INT QUIT',
		'exec 9<&0 </dev/null',
		`for flags in ${shellFlags.join(' ')}`,
		`do "$SHELL" $flags -c "exec ${command} <&9"`,
		'code=$?',
		'[ $code = 126 ] || [ $code = 127 ] || break',
		'done',
		'exit $code',
	];
	return `exec sh -c '${steps.join('; ')}'`;
}
