import {usageError} from '../../errors.js';
import {reviewKey, stopSourceKey} from '../../screen/keys/form.js';
import {
	choiceField,
	type Field,
	multiLineField,
	type ReadValue,
	textField,
	unlessBlank,
} from '../../screen/state/field.js';
import {findChoices, openForm, prefill} from '../../screen/state/form.js';
import type {Intent} from '../../screen/state/intent.js';
import {findOtherAgent, here, listMachines, listOtherAccounts} from '../../screen/state/machines.js';
import type {ScreenState, StatePatch} from '../../screen/state/state.js';
import type {Choices} from '../../store/form-choices.js';
import type {SessionView} from '../../tracker/views.js';
import type {Route} from './input.js';

// The keys of these tables are stored, so that the words can change.
const documents = {
	scribe: 'the model writes it',
	edit: 'the model writes it, then I edit it',
	draft: 'draft it with no model',
	file: 'use a file',
};
const receivers = {open: 'opens at once', keep: 'waits for my review'};
const sources = {run: 'keeps running', stop: 'stops once the new one runs'};
const changes = {leave: 'stay with the old session', copy: 'are copied to the worktree'};

/** The fields that are remembered, each with its words by their stored value. A file or a branch is for one fork. */
function listLastingChoices(agents: string[]): Record<string, Record<string, string>> {
	const {scribe, edit, draft} = documents;
	return {
		document: {scribe, edit, draft},
		receiver: receivers,
		source: sources,
		agent: Object.fromEntries(agents.map(agent => [agent, agent])),
	};
}

function prefillChoices(fields: Field[], state: ScreenState): Field[] {
	const lasting = listLastingChoices(state.overview.agents);
	const choices = findChoices(state);
	return fields.map(field => {
		const stored = choices[field.name];
		return stored === undefined ? field : prefill(field, lasting[field.name]?.[stored]);
	});
}

/** Only what the user changed, so that a form which offered less does not undo an earlier choice. */
function findChangedChoices(opened: Field[], value: ReadValue, agents: string[]): Choices {
	const lasting = listLastingChoices(agents);
	const changed: Choices = {};
	for (const {name} of opened.filter(field => field.value !== value(field.name))) {
		const [stored] = Object.entries(lasting[name] ?? {}).find(([, words]) => words === value(name)) ?? [];
		if (stored) changed[name] = stored;
	}
	return changed;
}

/** Nothing, for a fork that involves no other machine. */
function readRoute({machine: from}: SessionView, chosen: string): Route | undefined {
	const to = chosen === here || chosen === '' ? null : chosen;
	return from === null && to === null ? undefined : {from, to};
}

function readForm(source: SessionView, value: ReadValue, accounts: SessionView[]): Extract<Intent, {type: 'fork'}> {
	const from = unlessBlank(value('file'));
	if (value('document') === documents.file && !from) throw usageError('no file is named', 'type its path under File');
	return {
		type: 'fork',
		sourceName: source.name,
		route: readRoute(source, value('machine')),
		fork: {
			source: source.id,
			goal: unlessBlank(value('goal')),
			task: unlessBlank(value('task')),
			from,
			noModel: value('document') === documents.draft,
			worktree: unlessBlank(value('worktree')),
			withChanges: value('changes') === changes.copy,
			agent: unlessBlank(value('agent')),
			accountOf: accounts.find(({account}) => account === value('account'))?.id,
			stopSource: value('source') === sources.stop,
			edit: value('document') === documents.edit,
			open: value('receiver') === receivers.open,
		},
	};
}

const listFields = (source: SessionView, hasScribe: boolean, agents: string[], machines: string[]): Field[] => [
	multiLineField('goal', 'Goal', 'optional'),
	textField('task', 'Name', 'optional'),
	choiceField('document', 'Handoff', hasScribe ? Object.values(documents) : [documents.draft, documents.file]),
	{
		...textField('file', 'File', `a document that exists${source.machine ? ` on ${source.machine}` : ''}`),
		appliesIf: value => value('document') === documents.file,
	},
	{...choiceField('receiver', 'New session', Object.values(receivers)), toggleKey: reviewKey},
	{
		...choiceField('source', 'Old session', Object.values(sources)),
		toggleKey: stopSourceKey,
		appliesIf: () => source.status !== 'ended',
	},
	textField('worktree', 'Worktree', 'optional: a branch to work on, in a folder of its own'),
	{...choiceField('agent', 'Agent', agents), appliesIf: () => agents.length > 1},
	{
		...choiceField('machine', 'Machine', [here, ...machines]),
		value: source.machine ?? here,
		appliesIf: () => machines.length > 0,
	},
	{
		...choiceField('changes', 'Changes', Object.values(changes)),
		// On another machine, a receiver always gets a worktree.
		appliesIf: value => value('worktree').trim() !== '' || value('machine') !== (source.machine ?? here),
	},
];

/** A source whose quota is gone can neither write the document nor go on, whatever was chosen last time. */
function avoidQuota(fields: Field[], agent: string | undefined, account: string | undefined): Field[] {
	const values: Record<string, string | undefined> = {document: documents.draft, agent, account};
	return fields.map(field => {
		const value = values[field.name];
		return value === undefined ? field : {...field, value, remembered: undefined};
	});
}

function writeNote({agent, agentLacks, outOfQuota}: SessionView, otherAgent: string | undefined): string | undefined {
	if (outOfQuota && otherAgent)
		return `It has reached a usage limit of ${agent}, so ${otherAgent} goes on from a draft that needs no model.`;
	if (outOfQuota)
		return `It has reached a usage limit of ${agent}, and no other agent was found. A draft needs no model.`;
	if (!agentLacks.includes('scribe')) return undefined;
	return `This ${agent} session cannot write its handoff, so that is a draft with no model, or a file that you name.`;
}

export function openForkForm(source: SessionView, state: ScreenState): StatePatch {
	const {agents} = state.overview;
	const hasScribe = !source.agentLacks.includes('scribe');
	const accounts = listOtherAccounts(source, state.overview);
	const names = accounts.flatMap(({account}) => account ?? []);
	const [account] = names;
	const otherAgent = account ? source.agent : findOtherAgent(source, state.overview);
	const accountField: Field = {
		...choiceField('account', 'Account', ['the same', ...names]),
		appliesIf: value =>
			names.length > 0 && ['', source.agent].includes(value('agent')) && ['', here].includes(value('machine')),
	};
	const usual = prefillChoices([...listFields(source, hasScribe, agents, listMachines(state)), accountField], state);
	const fields = source.outOfQuota ? avoidQuota(usual, otherAgent, account) : usual;
	return openForm({
		title: `Fork ${source.name}: what is the next session for?`,
		note: writeNote(source, account ? `the account ${account}` : otherAgent),
		fields,
		submit: value => ({...readForm(source, value, accounts), remember: findChangedChoices(fields, value, agents)}),
	});
}
