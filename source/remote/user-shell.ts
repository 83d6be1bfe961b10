// The lines that ssh gives to the remote account's shell. They hold only Forkline's own words, and sh, bash, zsh, fish and
// csh read them alike.
import type {RemoteShell} from '../store/machines.js';

const shellFlags = {login: '-l', 'interactive-login': '-il', interactive: '-i'};

/** Start-up files that see a terminal may hand it to tmux, and never come back. They are then run again, and see none. */
function listTerminalSteps(flags: string, command: string): string[] {
	const start = [
		'kill -USR1 $$',
		'export TERM=\\"\\$FORKLINE_TERM\\" SSH_TTY=\\"\\$FORKLINE_TTY\\"',
		'unset FORKLINE_TERM FORKLINE_TTY FORKLINE_START',
		`exec ${command} <&9 >&8`,
	];
	const attempt = `"$SHELL" ${flags} -c "exec /bin/sh -c \\"\\$FORKLINE_START\\""`;
	return [
		'exec 8>&1; started=; trap started=1 USR1',
		`export FORKLINE_TERM="$TERM" FORKLINE_TTY="$SSH_TTY" FORKLINE_START="${start.join('; ')}"`,
		`${attempt}; code=$?; [ -z "$started" ] || exit $code`,
		`unset SSH_TTY; TERM=dumb; ${attempt} >/dev/null`,
	];
}

/**
 * Runs `command` under the start-up files of a kind of shell, or as `ssh host command` would. Those files get no input,
 * so that they can neither take what is meant for the command nor wait for an answer.
 */
export function inUserShell(shell: RemoteShell, command: string, {tty = false} = {}): string {
	if (shell === 'plain') return command;
	const flags = shellFlags[shell];
	const steps = [
		// A ctrl+c is for the command alone.
		'trap : INT QUIT',
		'exec 9<&0 </dev/null',
		...(tty ? listTerminalSteps(flags, command) : [`"$SHELL" ${flags} -c "exec ${command} <&9"`]),
	];
	return `exec sh -c '${steps.join('; ')}'`;
}
