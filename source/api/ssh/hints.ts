// A far machine words its hints for someone who sits at it. These are the same hints for someone who sits here.
import {explain, ForklineError} from '../../errors.js';

const takingAddress =
	'attach|stop|resume|rename|hide|forget|seen|answer|preview|read|diff|fork|open|retry|cancel|copy|archive|unarchive|send|messages|handoff (?:draft|check|status|pickup|show|history|line|track|restore)';

/** A command up to its first argument, which is no flag and no placeholder. */
const upToAddress = new RegExp(`^forkline (?:${takingAddress})(?: --[a-z-]+)* (?![-<]|[A-Z]+$)`);

const takingMachine = /^forkline (new$|handoffs\b|prune\b|worktree\b)/;

function addressCommand(command: string, machine: string): string {
	const start = upToAddress.exec(command)?.[0];
	if (start) {
		const rest = command.slice(start.length);
		return rest.startsWith(`${machine}:`) ? `\`${command}\`` : `\`${start}${machine}:${rest}\``;
	}
	if (/^forkline (machine |.*--(all-machines|machine|help))/.test(command)) return `\`${command}\``;
	if (/^forkline list\b/.test(command)) return `\`${command} --all-machines\``;
	if (takingMachine.test(command)) return `\`${command} --machine ${machine}\``;
	return `\`${command}\` on ${machine}`;
}

/** It is safe to apply twice. */
export const addressHint = (hint: string, machine: string) =>
	hint.replace(/`((?:forkline|git|gh|tmux|npm) [^`]*)`( on \S+)?/g, (whole, command: string, place?: string) =>
		place?.startsWith(` on ${machine}`) ? whole : addressCommand(command, machine) + (place ?? ''),
	);

/** For an error that the far machine has raised, whose cause then says where. One of the link is left as it is. */
export function addressError(error: unknown, machine: string): ForklineError {
	const {code, message, hint} = explain(error);
	if (['unreachable', 'far-version'].includes(code)) return explain(error);
	const place = `on ${machine}, `;
	return new ForklineError(
		code,
		message.startsWith(place) ? message : place + message,
		addressHint(hint.replace(`on ${machine}: `, ''), machine),
	);
}
