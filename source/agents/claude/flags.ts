import {usageError} from '../../errors.js';
import type {SessionSettings} from '../../model/sessions/facts.js';
import {maskFlags} from '../../store/hidden-flags.js';

/** Flags that decide which conversation runs, where, and whether hooks do. Forkline decides those. */
const reserved = new Set(
	'-- -p --print -r --resume -c --continue --session-id --fork-session --bg --background -w --worktree --tmux -n --name --bare --safe-mode'.split(
		' ',
	),
);

export const flagName = (argument: string) => argument.split('=', 1)[0] ?? '';

function checkFlags(args: readonly string[]): void {
	const found = args.map(flagName).find(name => reserved.has(name));
	if (found)
		throw usageError(`Forkline cannot pass ${found} to Claude Code, since it manages that itself`, 'leave it out');
	if (args[0]?.startsWith('-') === false) {
		throw usageError(
			`Claude's flags must start with a flag, not "${maskFlags(args)[0]}"`,
			'write them like `--model opus`',
		);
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

/** Flags whose value is free text, which may itself start with a dash. */
const textFlags = ['--system-prompt', '--append-system-prompt'];

/** Flags that take every word up to the next flag. */
const listFlags =
	'--add-dir --allowedTools --allowed-tools --disallowedTools --disallowed-tools --tools --mcp-config --betas'.split(
		' ',
	);

/** Of the flags that are ever picked, those that take no value. */
const switches = `--restricted --exclude-dynamic-system-prompt-sections --strict-mcp-config --disable-slash-commands
	--chrome --no-chrome --brief --verbose`.split(/\s+/);

/** How many of the words after a flag are its values. */
function countValues(flag: string, following: readonly string[]): number {
	if (textFlags.includes(flag)) return 1;
	if (flag.includes('=') || switches.includes(flag)) return 0;
	const nextFlag = following.findIndex(word => word.startsWith('-'));
	const words = nextFlag === -1 ? following.length : nextFlag;
	return listFlags.includes(flag) ? words : Math.min(1, words);
}

/** Each flag with its values. A word that belongs to no flag stands alone. */
export function groupFlags(args: readonly string[]): string[][] {
	const groups: string[][] = [];
	const rest = [...args];
	for (let word = rest.shift(); word !== undefined && word !== '--'; word = rest.shift())
		groups.push([word, ...rest.splice(0, word.startsWith('-') ? countValues(word, rest) : 0)]);
	return groups;
}

/** Every use of the named flags, with their values, in order. A prompt among them is left out. */
export const pickFlags = (args: readonly string[], names: readonly string[]) =>
	groupFlags(args)
		.filter(([flag = '']) => names.includes(flagName(flag)))
		.flat();

/** Inherited flags and new ones; a new model, mode or effort replaces the inherited one. */
export function mergeFlags(inherited: readonly string[], given: readonly string[] = []): string[] {
	const replaced = ['--model', '--permission-mode', '--effort'].filter(name =>
		given.some(flag => flagName(flag) === name),
	);
	const merged = [...takeFlags(inherited, replaced).rest, ...given];
	checkFlags(merged);
	return merged;
}

const skipPermissions = '--dangerously-skip-permissions';

export function readFlagSettings(flags: readonly string[]): SessionSettings {
	const {values} = takeFlags(flags, ['--model', '--permission-mode', '--effort']);
	const permissionMode = flags.includes(skipPermissions) ? 'bypassPermissions' : values.get('--permission-mode');
	return {model: values.get('--model'), permissionMode, effort: values.get('--effort')};
}

/** A session's flags, with its present model, mode and effort in place of those that it was started with. */
export function applySettings(flags: readonly string[], settings: SessionSettings = {}): string[] {
	const {model, permissionMode, effort} = settings;
	const present = [
		...(model ? ['--model', model] : []),
		...(permissionMode ? ['--permission-mode', permissionMode] : []),
		...(effort ? ['--effort', effort] : []),
	];
	// That flag would overrule the mode. Its twin only keeps the mode within reach of shift+tab.
	const hasLeftBypass = permissionMode !== undefined && permissionMode !== 'bypassPermissions';
	const kept = flags.map(flag =>
		hasLeftBypass && flag === skipPermissions ? '--allow-dangerously-skip-permissions' : flag,
	);
	return mergeFlags(kept, present);
}
