import type {Machine} from '../../store/machines.js';
import type {Input, OperationName, Output, Overview, ProjectApi, ProjectEvent} from '../project-api.js';
import {type Link, openLink} from './link.js';
import type {Request} from './protocol.js';

/**
 * A project on another machine, with that machine's own ids and paths. It connects when it is first asked something,
 * and again after a loss. A watch reports a loss as a problem, and is then over: its owner decides when to watch again.
 */
export type FarApi = Omit<ProjectApi, 'attach'> & {machine: Machine; close(): void};

export function openFarApi(machine: Machine): FarApi {
	const listeners = new Set<(event: ProjectEvent) => void>();
	let link: Promise<Link> | undefined;

	function onEvent(event: unknown): void {
		for (const listener of listeners) listener(event as ProjectEvent);
	}

	function onLost({message, hint}: {message: string; hint: string}): void {
		link = undefined;
		const told = [...listeners];
		listeners.clear();
		for (const listener of told) listener({type: 'problem', message, hint, isLost: true});
	}

	async function ask(request: Request): Promise<unknown> {
		link ??= openLink(machine, {onEvent, onLost});
		return (await link).ask(request);
	}

	return {
		id: `${machine.name}:${machine.path}`,
		root: machine.path,
		machine,
		overview: async () => (await ask({method: 'overview'})) as Overview,
		watch(listener) {
			listeners.add(listener);
			ask({method: 'watch', on: true}).catch(onLost);
			return () => void listeners.delete(listener);
		},
		call: async <Name extends OperationName>(operation: Name, input: Input<Name>) =>
			(await ask({method: 'call', operation, input})) as Output<Name>,
		isAtPrompt: async session => (await ask({method: 'isAtPrompt', session})) === true,
		close() {
			listeners.clear();
			link?.then(open => open.close()).catch(() => undefined);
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
