// The links of one command, tool call or worker. Nothing of ssh is loaded until one is needed.

import {ForklineError} from '../errors.js';
import type {Caller, Remotes} from '../operation.js';
import type {Machine} from '../store/machines.js';
import type {Connection} from './connection.js';

export function openRemotes(via: Caller['via']): Remotes & {close(): void} {
	const open = new Map<string, {connection: Promise<Connection>; ending: AbortController}>();

	function getConnection(machine: Machine): Promise<Connection> {
		const key = JSON.stringify(machine);
		const known = open.get(key);
		if (known) return known.connection;
		const ending = new AbortController();
		function forget(): void {
			ending.abort();
			if (open.get(key)?.ending === ending) open.delete(key);
		}
		const connection = import('./connection.js').then(({connectTo}) => connectTo(machine, via, ending.signal));
		void connection.then(({ended}) => ended).then(forget, forget);
		open.set(key, {connection, ending});
		return connection;
	}

	return {
		async connect(machine) {
			const {opened} = await getConnection(machine);
			return {label: opened.machine.label.slice(0, 255), shell: opened.shell};
		},
		call: async (machine, ...rest) => (await getConnection(machine)).call(...rest),
		/** Ends every link, even one that is being opened. */
		close(): void {
			for (const {ending} of open.values()) ending.abort();
			open.clear();
		},
	};
}

/** How many seconds a list waits for a machine, before it falls back on what was last known. */
const listPatience = 5;

export function promptly<Result>({name}: Machine, asking: Promise<Result>): Promise<Result> {
	const cause = `${name} gave no answer within ${listPatience} s`;
	let timer: NodeJS.Timeout | undefined;
	const late = new Promise<never>((_, reject) => {
		timer = setTimeout(() => reject(new ForklineError('unreachable', cause, 'try again')), listPatience * 1000);
	});
	return Promise.race([asking, late]).finally(() => clearTimeout(timer));
}
