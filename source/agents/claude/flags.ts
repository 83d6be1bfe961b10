import {usageError} from '../../errors.js';

/** Flags that decide which conversation runs, where, and whether hooks do. Forkline decides those. */
const reserved = new Set(
	'-- -p --print -r --resume -c --continue --session-id --fork-session --bg --background -w --worktree --tmux -n --name --bare --safe-mode'.split(
		' ',
	),
);

const flagName = (argument: string) => argument.split('=', 1)[0] ?? '';

export function checkFlags(args: readonly string[]): void {
	const found = args.map(flagName).find(name => reserved.has(name));
	if (found)
		throw usageError(`Forkline cannot pass ${found} to Claude Code, since it manages that itself`, 'leave it out');
	if (args[0]?.startsWith('-') === false) {
		throw usageError(`Claude's flags must start with a flag, not "${args[0]}"`, 'write them like `--model opus`');
	}
}

/** Takes out the flags that have one value, as `--flag value` or `--flag=value`. The last of each wins. */
export function takeFlags(args: readonly string[], names: readonly string[]) {
	const values = new Map<string, string>();
	const rest: string[] = [];
	for (let index = 0; index < args.length; index++) {
		const argument = args[index] ?? '';
		const name = flagName(argument);
		if (!names.includes(name)) rest.push(argument);
		else values.set(name, argument === name ? (args[++index] ?? '') : argument.slice(name.length + 1));
	}
	return {values, rest};
}

/** Inherited flags and new ones; a new model, mode or effort replaces the inherited one. */
export function mergeFlags(inherited: readonly string[], given: readonly string[] = []): string[] {
	const replaced = ['--model', '--permission-mode', '--effort'].filter(name =>
		given.some(flag => flagName(flag) === name),
	);
	const merged = [...takeFlags(inherited, replaced).rest, ...given];
	checkFlags(merged);
	return merged;
}
