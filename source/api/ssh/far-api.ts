import * as z from 'zod/mini';
import {usageError} from '../../errors.js';
import {readPowers} from '../../model/sessions/powers.js';
import type {Machine} from '../../store/machines.js';
import {hour, minute} from '../../text/time.js';
import type {Input, OperationName, Output, ProjectApi} from '../project-api.js';
import {type Connection, connect, type Opened} from './near/connection.js';
import {requireSameMachine} from './near/identity.js';
import type {FarTerminal} from './near/terminal.js';
import {type FarEvent, shareWatch} from './near/watch.js';
import {results} from './results/all.js';
import {carryResults} from './results/carry.js';
import {localOnly} from './results/fields.js';
import {overviewSchema} from './results/overview.js';
import type {TerminalRequest} from './terminal-request.js';

/**
 * A project on another machine, with that machine's own ids and paths, and times by this machine's clock. It connects
 * when it is first asked something, and again after a loss.
 */
export type FarApi = Omit<ProjectApi, 'attach' | 'watch'> & {
	machine: Machine;
	/** Opens the link, if it is not open. When this throws, nothing was done there. */
	connect(): Promise<Opened>;
	/**
	 * Leaves out all but the newest part of a long history. The same overview comes again every ten seconds, while it is
	 * still true. A loss is reported as a problem, and the watch is then over: its owner decides when to watch again.
	 */
	watch(onEvent: (event: FarEvent) => void): () => void;
	/** The caller runs the command in the user's terminal, at once. The far side keeps stray keys from a dialog. */
	openTerminal(request: TerminalRequest): Promise<FarTerminal>;
	/** Ends the link and every watch, even while it is being opened. */
	close(): void;
};

/** How long an operation may take on a machine that still answers. A step of carrying may run a worktree's set-up. */
function choosePatience(operation: OperationName): number {
	if (operation === 'waitForSetupReport') return Number.POSITIVE_INFINITY;
	return operation in carryResults ? hour : 10 * minute;
}

export function openFarApi(machine: Machine): FarApi {
	const stops = new Set<() => void>();
	let current: {connection: Promise<Connection>; ending: AbortController} | undefined;

	async function open(ending: AbortController): Promise<Connection> {
		function forget(): void {
			ending.abort();
			if (current?.ending === ending) current = undefined;
		}
		try {
			const connection = await connect(machine, ending.signal);
			void connection.ended.then(forget);
			requireSameMachine(machine, connection.opened);
			const powers = readPowers();
			const input = powers && {...powers, flags: powers.restrictions};
			if (input) await connection.ask({method: 'call', operation: 'holdToPowers', input}, z.null(), minute);
			return connection;
		} catch (error) {
			forget();
			throw error;
		}
	}

	function getConnection(): Promise<Connection> {
		if (!current) {
			const ending = new AbortController();
			current = {ending, connection: open(ending)};
		}
		return current.connection;
	}

	const ask: Connection['ask'] = async (...args) => (await getConnection()).ask(...args);
	const watch = shareWatch(getConnection);

	async function call<Name extends OperationName>(operation: Name, input: Input<Name>): Promise<Output<Name>> {
		const schema: z.ZodMiniType<Output<Name>> | typeof localOnly = results[operation];
		if (schema === localOnly) throw usageError(`"${operation}" cannot be asked of another machine`, 'report this');
		// Only this side can tell whether an agent's session is the one who asks.
		if (operation === 'answerRequest') (await import('../../features/requests/guard.js')).refuseInsideSession();
		return ask({method: 'call', operation, input}, schema, choosePatience(operation));
	}

	return {
		id: `${machine.name}:${machine.path}`,
		root: machine.path,
		machine,
		call,
		connect: async () => (await getConnection()).opened,
		overview: options => ask({method: 'overview', recentOnly: options?.recentOnly}, overviewSchema),
		isAtPrompt: session => ask({method: 'isAtPrompt', session}, z.boolean()),
		openTerminal: async request => (await import('./near/terminal.js')).openTerminal(machine, ask, request),
		watch(listener) {
			const stop = watch(listener);
			stops.add(stop);
			return () => {
				stops.delete(stop);
				stop();
			};
		},
		close() {
			for (const stop of stops) stop();
			stops.clear();
			current?.ending.abort();
			current = undefined;
		},
	};
}

/** Runs a step with a far project, and closes the link afterwards. */
export async function withFarApi<T>(machine: Machine, step: (api: FarApi) => Promise<T>): Promise<T> {
	const api = openFarApi(machine);
	try {
		return await step(api);
	} finally {
		api.close();
	}
}
