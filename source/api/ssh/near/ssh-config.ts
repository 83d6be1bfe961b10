// What the user's ssh config says of a destination, where no option alone can overrule it.
import {quote} from 'shell-quote';
import {usageError} from '../../../errors.js';
import {run} from '../../../system/run.js';

/** Each row is a keyword, in small letters, and its values. */
export type Config = string[][];

/** If it cannot be read, the ssh that follows says why. */
export async function readConfig(destination: string): Promise<Config> {
	const printed = await run('ssh', ['-G', '--', destination], {action: 'read its config', timeout: 10_000});
	return printed.ok ? printed.value.split('\n').map(row => row.split(' ')) : [];
}

const listValues = (config: Config, keyword: string) =>
	config.flatMap(([key, ...rest]) => (key === keyword ? rest : []));

/** Unlike `no`, this still refuses a key that has changed. */
export const acceptsNewKeys = (config: Config) => listValues(config, 'stricthostkeychecking').includes('accept-new');

/** An ssh before 8.7 refuses these, so each is given only to one that lists it. */
const newerOptions = ['SessionType=default', 'StdinNull=no', 'ForkAfterAuthentication=no'];

export const listNewerOptions = (config: Config) =>
	newerOptions.filter(option => config.some(([key]) => option.toLowerCase().startsWith(`${key}=`)));

/** What ssh itself needs, and the language, which a far shell is the better for. */
const keptNames = /^(PATH|HOME|USER|LOGNAME|SHELL|TERM|TMPDIR|SSH_AUTH_SOCK|LANG|LC_\w+)$/;

function matches(pattern: string, name: string): boolean {
	const expression = pattern.replace(/[^\w*?]/g, '\\$&').replace(/[*?]/g, sign => (sign === '*' ? '.*' : '.'));
	return new RegExp(`^${expression}$`).test(name);
}

/** No option turns SendEnv off, so ssh is not given the variables that it would send. */
export function withoutSentVariables(config: Config): NodeJS.ProcessEnv {
	const patterns = listValues(config, 'sendenv');
	const isSent = (name: string) => !keptNames.test(name) && patterns.some(pattern => matches(pattern, name));
	return Object.fromEntries(Object.entries(process.env).filter(([name]) => !isSent(name)));
}

export const toArguments = (options: string[]) => options.flatMap(option => ['-o', option]);

const listJumps = (config: Config) => listValues(config, 'proxyjump').flatMap(value => value.split(','));

const mostJumps = 5;

/**
 * ssh hands none of its options on to the ssh of a jump host, which could then ask for a password or pass over a host
 * key. So the ProxyCommand that it would make is made here, with `options`.
 */
export async function routeThroughJumps(config: Config, options: string[]): Promise<string[]> {
	async function route(jumps: string[], depth: number): Promise<string[]> {
		const last = jumps.at(-1);
		if (!last) return [];
		if (depth > mostJumps) throw usageError('the jump hosts in your ssh config form a circle', 'mend its ProxyJump');
		const host = last.includes(':') && !last.startsWith('ssh://') ? `ssh://${last}` : last;
		const before = await route(jumps.length > 1 ? jumps.slice(0, -1) : listJumps(await readConfig(host)), depth + 1);
		const start = quote(['ssh', ...toArguments([...before, ...options])]).replaceAll('%', '%%');
		return [`ProxyCommand=${start} -W '[%h]:%p' -- ${quote([host]).replaceAll('%', '%%')}`];
	}
	return route(listJumps(config), 1);
}
