// Takes each call of a joined project to the machine that it is about.
import type {Project} from '../../store/project.js';
import {waitUntil} from '../../system/wait.js';
import type {MessageView} from '../../tracker/views.js';
import type {Input, OperationName, Output, ProjectApi} from '../project-api.js';
import {startOnce} from '../relay/start-once.js';
import type {FarTerminal} from '../ssh/near/terminal.js';
import type {TerminalRequest} from '../ssh/terminal-request.js';
import {callMachine, type Joined, type Routes} from './call-machine.js';
import {askKeeper} from './keeper/client.js';
import {type Place, qualifyMessage, splitMachine} from './qualify.js';
import {everywhereRoutes} from './route-everywhere.js';
import {streamRoutes} from './route-streams.js';

/** In milliseconds. */
const longestWaitForRow = 2000;

/** A bare id stands for the copy that the overview shows. */
async function placeHandoff(joined: Joined, id: string): Promise<Place> {
	const place = splitMachine(id);
	if (place.machine !== null) return place;
	const {handoffs} = await joined.overview();
	return {machine: handoffs.find(handoff => handoff.id === id)?.machine ?? null, bare: id};
}

const openTerminal = async ({store}: Project, machine: string, request: TerminalRequest) =>
	(await askKeeper(store, machine, {kind: 'terminal', request})) as FarTerminal;

export async function attachAfar(project: Project, session: string): ReturnType<ProjectApi['attach']> {
	const {machine, bare} = splitMachine(session);
	const {command, advice, wayBack = ''} = await openTerminal(project, machine ?? '', {kind: 'attach', session: bare});
	return {command, advice, wayBack, session};
}

/** The operations that do more than go to one machine. */
const routes: Routes = {
	...everywhereRoutes,
	...streamRoutes,
	listSessions: async ({overview}) => (await overview()).sessions,
	addProject: ({local}, input) => local.call('addProject', input),
	rememberChoices: ({local}, input) => local.call('rememberChoices', input),

	// This machine leads a handoff from one machine to another, whichever they are.
	async forkAcross(joined, input) {
		const started = await joined.local.call('forkAcross', {...input, source: splitMachine(input.source).bare});
		// If neither end is here, the handoff is seen only once its machine has told of it.
		const isShown = async () => (await joined.overview()).handoffs.some(({id}) => id === started.id);
		await waitUntil(isShown, longestWaitForRow, 100);
		return started;
	},
	openAcross: ({local}, input) => local.call('openAcross', input),
	retryAcross: ({local}, input) => local.call('retryAcross', input),

	async sendMessage({project, local}, {session, text}) {
		const {machine, bare} = splitMachine(session);
		if (machine === null) return local.call('sendMessage', {session, text});
		const message = await askKeeper(project.store, machine, {kind: 'send', session: bare, text});
		return qualifyMessage(message as MessageView, machine);
	},
	async withdrawMessage({project, local}, {message}) {
		const {machine, bare} = splitMachine(message);
		if (machine === null) return local.call('withdrawMessage', {message});
		await askKeeper(project.store, machine, {kind: 'withdraw', message: bare});
		return null;
	},

	async prepareShell({project, local}, input) {
		const {machine, bare} = splitMachine(input.session ?? '');
		if (machine === null) return local.call('prepareShell', input);
		return (await openTerminal(project, machine, {kind: 'shell', session: bare})).command;
	},
	async startEditing(joined, {handoff}) {
		const {machine, bare} = await placeHandoff(joined, handoff);
		if (machine === null) return joined.local.call('startEditing', {handoff});
		const {command, isTemplate = false} = await openTerminal(joined.project, machine, {kind: 'edit', handoff: bare});
		return {command, isTemplate};
	},
};

/** The fields of an input that say which machine it is about. */
const addressFields = ['session', 'source', 'path', 'handoff'];

export async function route<Name extends OperationName>(
	joined: Joined,
	operation: Name,
	input: Input<Name>,
	chosen: string | undefined,
): Promise<Output<Name>> {
	const special = routes[operation];
	if (special) return special(joined, input);
	if (operation === 'newSession' && chosen !== undefined) {
		const start = (request: string) => callMachine(joined, chosen, operation, {...input, request});
		return startOnce(joined.project, [chosen, input], start);
	}
	const [field, address] = Object.entries(input).find(([name]) => addressFields.includes(name)) ?? [];
	if (field === undefined || typeof address !== 'string') return callMachine(joined, chosen ?? null, operation, input);
	const {machine, bare} = field === 'handoff' ? await placeHandoff(joined, address) : splitMachine(address);
	return callMachine(joined, machine, operation, {...input, [field]: bare});
}
