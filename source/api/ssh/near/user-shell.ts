// The lines that ssh gives to the far account's shell. They hold only Forkline's own words, and sh, bash, zsh, fish and
// csh read them alike.
import type {FarShell} from '../../../store/machines.js';

const shellFlags = {login: '-l', 'interactive-login': '-il', interactive: '-i'};

/** Start-up files that see a terminal often hand it to tmux. These steps hide it from them, and give it back. */
const terminalSteps = {
	hide: 'export FORKLINE_TERM=$TERM FORKLINE_TTY=$SSH_TTY TERM=dumb; unset SSH_TTY; exec 8>&1 >/dev/null',
	giveBack: '/usr/bin/env -u FORKLINE_TERM -u FORKLINE_TTY TERM=\\$FORKLINE_TERM SSH_TTY=\\$FORKLINE_TTY',
};

/**
 * Runs `command` under the start-up files of a kind of shell, or as `ssh host command` would. Those files get no input,
 * so that they can neither take what is meant for the command nor wait for an answer.
 */
export function inUserShell(shell: FarShell, command: string, {tty = false} = {}): string {
	if (shell === 'plain') return command;
	const redirected = tty ? `${terminalSteps.giveBack} ${command} <&9 >&8` : `${command} <&9`;
	const steps = [
		// A ctrl+c is for the command alone.
		'trap : INT QUIT',
		'exec 9<&0 </dev/null',
		...(tty ? [terminalSteps.hide] : []),
		`"$SHELL" ${shellFlags[shell]} -c "exec ${redirected}"`,
	];
	return `exec sh -c '${steps.join('; ')}'`;
}
