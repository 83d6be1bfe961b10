// Takes each call of a joined project to the machine that it is about.
import {explain} from '../../errors.js';
import type {SearchReport} from '../../features/recall/search-stream.js';
import type {Project} from '../../store/project.js';
import type {MessageView} from '../../tracker/views.js';
import type {Input, OperationName, Output, ProjectApi} from '../project-api.js';
import type {FarTerminal} from '../ssh/far-terminal.js';
import type {TerminalRequest} from '../ssh/terminal-request.js';
import {Streams} from '../streams.js';
import {callMachine, type Joined} from './call-machine.js';
import {listFarItems} from './far-state.js';
import {ask} from './follower.js';
import {qualifyMessage, splitMachine} from './qualify.js';
import {searchAll} from './search.js';

type Place = {machine: string | null; bare: string};

const searches = new Streams<SearchReport>();

/** The other machines on which each open stream runs. */
const streamMachines = new Map<string, string[]>();

const listInTouch = ({far}: Joined) =>
	far.list().flatMap(({machine, outOfTouch}) => (outOfTouch ? [] : [machine.name]));

/** A bare id stands for the copy that the overview shows. */
async function placeHandoff(joined: Joined, id: string): Promise<Place> {
	const place = splitMachine(id);
	if (place.machine !== null) return place;
	const {handoffs} = await joined.overview();
	return {machine: handoffs.find(handoff => handoff.id === id)?.machine ?? null, bare: id};
}

/** A bare id stands for every copy that can be reached. */
async function listCopies({local, far}: Joined, id: string): Promise<Place[]> {
	const place = splitMachine(id);
	if (place.machine !== null) return [place];
	const inTouch = far.list().filter(({outOfTouch}) => !outOfTouch);
	const all = [await local.overview(), ...inTouch.map(listFarItems)].flatMap(({handoffs}) => handoffs);
	const copies = all.filter(handoff => handoff.id === id);
	return copies.length > 0 ? copies.map(({machine}) => ({machine, bare: id})) : [place];
}

async function callForEach<Item>(places: Place[], call: (machine: string | null, ids: string[]) => Promise<Item[]>) {
	const machines = [...new Set(places.map(({machine}) => machine))];
	const listOn = (machine: string | null) => places.flatMap(place => (place.machine === machine ? [place.bare] : []));
	return (await Promise.all(machines.map(machine => call(machine, listOn(machine))))).flat();
}

const callAll = <Name extends OperationName>(joined: Joined, operation: Name, input: Input<Name>) =>
	Promise.all([null, ...listInTouch(joined)].map(machine => callMachine(joined, machine, operation, input)));

const openTerminal = async ({store}: Project, machine: string, request: TerminalRequest) =>
	(await ask(store, machine, {kind: 'terminal', request})) as FarTerminal;

export async function attachAfar(project: Project, session: string): ReturnType<ProjectApi['attach']> {
	const {machine, bare} = splitMachine(session);
	const {command, advice, wayBack = ''} = await openTerminal(project, machine ?? '', {kind: 'attach', session: bare});
	return {command, advice, wayBack, session};
}

/** The operations that do more than go to one machine. */
const routes: {[Name in OperationName]?: (joined: Joined, input: Input<Name>) => Promise<Output<Name>>} = {
	listSessions: async ({overview}) => (await overview()).sessions,
	addProject: ({local}, input) => local.call('addProject', input),
	rememberChoices: ({local}, input) => local.call('rememberChoices', input),

	// This machine leads a handoff from one machine to another, whichever they are.
	forkAcross: ({local}, input) => local.call('forkAcross', {...input, source: splitMachine(input.source).bare}),
	openAcross: ({local}, input) => local.call('openAcross', input),
	retryAcross: ({local}, input) => local.call('retryAcross', input),

	async sendMessage({project, local}, {session, text}) {
		const {machine, bare} = splitMachine(session);
		if (machine === null) return local.call('sendMessage', {session, text});
		const message = await ask(project.store, machine, {kind: 'send', session: bare, text});
		return qualifyMessage(message as MessageView, machine);
	},
	async withdrawMessage({project, local}, {message}) {
		const {machine, bare} = splitMachine(message);
		if (machine === null) return local.call('withdrawMessage', {message});
		await ask(project.store, machine, {kind: 'withdraw', message: bare});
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

	async resumeAll(joined) {
		const hasCutOff = (name: string) =>
			joined.far
				.list()
				.some(({machine, overview}) => machine.name === name && overview?.sessions.some(({cutOff}) => cutOff));
		const resumeOn = (machine: string | null) =>
			callMachine(joined, machine, 'resumeAll', {}).catch(error => {
				const {message, hint} = explain(error);
				return {resumed: [], failures: [{session: '', message, hint}]};
			});
		const results = await Promise.all([null, ...listInTouch(joined).filter(hasCutOff)].map(resumeOn));
		return {resumed: results.flatMap(({resumed}) => resumed), failures: results.flatMap(({failures}) => failures)};
	},
	archiveConsumed: async joined => (await callAll(joined, 'archiveConsumed', {})).flat(),
	listPrunable: async joined => (await callAll(joined, 'listPrunable', {})).flat(),
	async setArchived(joined, {handoffs, archived}) {
		const places = (await Promise.all(handoffs.map(id => listCopies(joined, id)))).flat();
		const changed = await callForEach(places, (machine, ids) =>
			callMachine(joined, machine, 'setArchived', {handoffs: ids, archived}),
		);
		// Two copies are one handoff.
		return [
			...new Map(changed.map(each => [splitMachine(each.id).bare, {...each, id: splitMachine(each.id).bare}])).values(),
		];
	},
	prune: (joined, {handoffs}) =>
		callForEach(handoffs.map(splitMachine), (machine, ids) => callMachine(joined, machine, 'prune', {handoffs: ids})),

	pullConversation(joined, input) {
		const {machine, bare} = splitMachine(input.session);
		if (machine !== null) streamMachines.set(input.stream, [machine]);
		return callMachine(joined, machine, 'pullConversation', {...input, session: bare});
	},
	pullSearch: (joined, input) =>
		searches.pull(input.stream, async signal => {
			const machines = joined.far.list().map(({machine}) => machine.name);
			streamMachines.set(input.stream, machines);
			const parts = [null, ...machines].map(machine => ({
				machine,
				pull: () => callMachine(joined, machine, 'pullSearch', {...input, allProjects: input.allProjects && !machine}),
			}));
			return searchAll(joined.project, parts, input, signal);
		}),
	async closeStream(joined, input) {
		for (const machine of streamMachines.get(input.stream) ?? [])
			callMachine(joined, machine, 'closeStream', input).catch(() => undefined);
		streamMachines.delete(input.stream);
		await searches.close(input.stream);
		return joined.local.call('closeStream', input);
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
	const [field, address] = Object.entries(input).find(([name]) => addressFields.includes(name)) ?? [];
	if (field === undefined || typeof address !== 'string') return callMachine(joined, chosen ?? null, operation, input);
	const {machine, bare} = field === 'handoff' ? await placeHandoff(joined, address) : splitMachine(address);
	return callMachine(joined, machine, operation, {...input, [field]: bare});
}
