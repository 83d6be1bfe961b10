// The processes that this one descends from.
import {readText} from './files.js';
import {runSync} from './run.js';

export type Ancestor = {
	pid: number;
	parent: number;
	/** With no /proc they are split at spaces, since `ps` does not quote them. */
	args: string[];
	hasTerminal: boolean;
	/** The process that last called `setsid` above it, or itself. Only /proc tells. */
	leader?: number;
	/** It only tells which of two processes is the older. */
	startOrder: number;
};

const psEnvironment = {PATH: '/bin:/usr/bin', LC_ALL: 'C', TZ: 'UTC'};

const hasProc = () => readText('/proc/self/stat') !== undefined;

function readByProc(pid: number | 'self'): Ancestor | undefined {
	const stat = readText(`/proc/${pid}/stat`);
	if (!stat) return undefined;
	const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
	return {
		pid: Number.parseInt(stat, 10),
		parent: Number(fields[1]),
		args: (readText(`/proc/${pid}/cmdline`) ?? '').split('\0').filter(Boolean),
		leader: Number(fields[3]),
		hasTerminal: fields[4] !== '0',
		startOrder: Number(fields[19]),
	};
}

function listByPs(): Map<number, Ancestor> {
	const columns = ['pid=', 'ppid=', 'tty=', 'lstart=', 'args='].flatMap(column => ['-o', column]);
	const table = runSync('ps', ['-A', '-ww', ...columns], {action: 'list the processes', env: psEnvironment});
	const rows = table.ok ? [...table.value.matchAll(/^ *(\d+) +(\d+) +(\S+) +(\w+ +\w+ +\d+ [\d:]+ \d+) +(.*)$/gm)] : [];
	const processes = rows.map(([, pid, parent, terminal = '', started, args = '']) => ({
		pid: Number(pid),
		parent: Number(parent),
		args: args.trim().split(' '),
		hasTerminal: !terminal.startsWith('?'),
		startOrder: Date.parse(`${started} UTC`),
	}));
	return new Map(processes.map(each => [each.pid, each]));
}

/** This process, its parent, and so on as far as can be seen; and a way to get the same for any other process. */
export function readAncestry(): {chain: Ancestor[]; trace(pid: number): Ancestor[]} {
	const table = hasProc() ? undefined : listByPs();
	const find = (pid: number) => (table ? table.get(pid) : readByProc(pid));
	function climb(first: Ancestor | undefined): Ancestor[] {
		const chain = new Map<number, Ancestor>();
		for (let next = first; next && !chain.has(next.pid); next = next.parent > 0 ? find(next.parent) : undefined)
			chain.set(next.pid, next);
		return [...chain.values()];
	}
	return {chain: climb(table ? table.get(process.pid) : readByProc('self')), trace: pid => climb(find(pid))};
}

/** `ps` prints the variables after the arguments, and unquoted, so a value ends at its first space. */
function listVariablesByPs({pid, args}: Ancestor): string[] {
	const options = {action: 'read an environment', env: psEnvironment};
	const row = runSync('ps', ['eww', '-o', 'args=', '-p', String(pid)], options);
	return row.ok ? row.value.trim().split(' ').slice(args.length) : [];
}

/** The variables that a process was started with, which its children cannot change. Empty where they are hidden. */
export function readStartVariables(ancestor: Ancestor): NodeJS.ProcessEnv {
	const entries = hasProc() ? readText(`/proc/${ancestor.pid}/environ`)?.split('\0') : listVariablesByPs(ancestor);
	return Object.fromEntries(
		(entries ?? []).filter(entry => entry.includes('=')).map(entry => entry.split(/=(.*)/s, 2)),
	);
}
