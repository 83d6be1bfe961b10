import {type FarApi, withFarApi} from '../../api/ssh/far-api.js';
import {addressError} from '../../api/ssh/hints.js';
import {ForklineError} from '../../errors.js';
import type {Machine} from '../../store/machines.js';
import {print, remark, wantsJson} from '../shared/output.js';
import {lendTerminal, withRawTerminal} from '../shared/terminal.js';

async function readSession(api: FarApi, id: string | undefined) {
	const found = (await api.call('listSessions', {})).find(session => session.id === id);
	if (found) return {...found, machine: api.machine.name};
	throw new ForklineError(
		'not-found',
		`${api.machine.name} does not list that session`,
		'run `forkline list --all-machines`',
	);
}

async function prepare(api: FarApi, query: string) {
	await api.connect();
	const asking = api.openTerminal({kind: 'attach', session: query});
	const terminal = await asking.catch(error => Promise.reject(addressError(error, api.machine.name)));
	return {terminal, before: await readSession(api, terminal.session)};
}

export async function attachOnMachine(machine: Machine, query: string): Promise<void> {
	const {terminal, before} = await withFarApi(machine, api => prepare(api, query));
	if (!process.stdin.isTTY) throw new ForklineError('no-terminal', 'attach needs a terminal', 'run it in one');
	if (terminal.advice) remark(terminal.advice);
	remark(`To come back: ${terminal.wayBack}`);
	if (!(await withRawTerminal(() => lendTerminal(terminal.command)))) {
		throw new ForklineError(
			'attach-failed',
			`the session could not be shown, or the link to ${machine.name} was lost`,
			'run `forkline list --all-machines` to see whether it still runs',
		);
	}
	const session = wantsJson()
		? await withFarApi(machine, api => readSession(api, before.id)).catch(() => before)
		: before;
	await print({session, machine: machine.name}, `Left ${machine.name}:${session.name} (${session.id})`);
}
