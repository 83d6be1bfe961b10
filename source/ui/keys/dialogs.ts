import {usageError} from '../../errors.js';
import {checkMessageText} from '../../model/messages/message.js';
import {statuses, statusWords} from '../../model/sessions/status.js';
import {splitWords} from '../../text/words.js';
import type {HandoffView, SessionView} from '../../tracker/views.js';
import type {Filter} from '../../wording/filter.js';
import {choiceField, type Field, textField} from '../state/field.js';
import type {Form, Intent, MenuItem, StatePatch} from '../state/state.js';

const form = (title: string, fields: Field[], submit: Form['submit']): StatePatch => ({
	mode: {kind: 'form', title, fields, focus: 0, submit},
});

export const menu = (title: string, lines: string[], items: MenuItem[], index = 0): StatePatch => ({
	mode: {kind: 'menu', title, lines, items, index},
});

export const reader = (title: string, lines: string[]): StatePatch => ({
	mode: {kind: 'reader', title, lines, offset: 0},
});

export const item = (label: string, intent: Intent): MenuItem => ({label, move: {intent}});

/** `careful` puts the cursor on No. */
export function question(
	title: string,
	lines: string[],
	yes: string,
	intent: Intent,
	{careful = false} = {},
): StatePatch {
	return menu(
		title,
		lines,
		[
			{label: yes, key: 'y', move: {intent}},
			{label: 'No', key: 'n', move: {}},
		],
		careful ? 1 : 0,
	);
}

const given = (text: string) => text.trim() || undefined;

export const newSessionForm = () =>
	form(
		'New session',
		[
			textField('name', 'Name', 'optional'),
			textField('prompt', 'First prompt', 'optional'),
			textField('flags', 'Claude flags', 'optional, such as --model opus'),
			textField('worktree', 'Worktree', 'optional: a branch to work on, in a folder of its own'),
		],
		value => ({
			type: 'new',
			name: given(value('name')),
			prompt: given(value('prompt')),
			args: splitWords(value('flags')),
			worktree: given(value('worktree')),
		}),
	);

const documents = {
	scribe: 'the scribe writes it',
	edit: 'the scribe writes it, then I edit it',
	draft: 'draft it with no model',
	file: 'use the file below',
};
const receivers = {open: 'open it now', keep: 'keep the handoff to open later'};
const sources = {run: 'keeps running', stop: 'stops after the receipt'};

const changes = {leave: 'stay with the source', copy: 'are copied to the worktree'};

export const forkForm = (source: SessionView, agents: string[]) =>
	form(
		`Fork ${source.name}: what is the next session for?`,
		[
			textField('goal', 'Goal'),
			textField('task', 'Task name', 'optional'),
			choiceField('document', 'Document', Object.values(documents)),
			textField('file', 'File', 'optional: a document that exists'),
			choiceField('receiver', 'Receiver', Object.values(receivers)),
			choiceField('source', 'Source', Object.values(sources)),
			textField('worktree', 'Worktree', 'optional: a branch to work on, in a folder of its own'),
			choiceField('changes', 'Uncommitted changes', Object.values(changes)),
			choiceField('agent', 'Agent', agents),
		],
		value => {
			const from = given(value('file'));
			if (value('document') === documents.file && !from)
				throw usageError('no file is named', 'type its path under File');
			return {
				type: 'fork',
				fork: {
					source: source.id,
					goal: given(value('goal')),
					task: given(value('task')),
					from,
					noModel: value('document') === documents.draft,
					worktree: given(value('worktree')),
					withChanges: value('changes') === changes.copy,
					agent: value('agent'),
					stopSource: value('source') === sources.stop,
					edit: value('document') === documents.edit,
					open: value('receiver') === receivers.open,
				},
			};
		},
	);

export const messageForm = ({id, name}: SessionView) =>
	form(`Message to ${name}`, [textField('text', 'One line')], value => {
		checkMessageText(value('text'));
		return {type: 'send', session: id, text: value('text')};
	});

export const renameForm = ({id, name}: SessionView) =>
	form(`Rename ${name}`, [textField('name', 'Name', '', name)], value => ({
		type: 'rename',
		session: id,
		name: value('name'),
	}));

export function archiveMove({id, task, state, archived}: HandoffView): StatePatch {
	const intent: Intent = {type: 'archive', handoffs: [id], archived: !archived};
	if (archived || state === 'consumed') return {intent};
	return question(
		`Archive ${task}?`,
		[`It is ${state}, not consumed. Its document stays where it is.`],
		'Archive it',
		intent,
		{careful: true},
	);
}

function waysOn({id: handoff, state, scribe, source, generation}: HandoffView): MenuItem[] {
	if (scribe) return [item('Cancel the scribe', {type: 'cancel', handoff})];
	if (state === 'consumed') return [item('Open one more receiver', {type: 'open', handoff, again: true})];
	if (state === 'ready') {
		return [
			item('Open its receiver', {type: 'open', handoff, again: false}),
			item('Edit the document', {type: 'edit', handoff, open: false}),
		];
	}
	if (generation !== null) return [item('Restore the document', {type: 'restore', handoff})];
	if (state === 'missing' || !source) return [];
	return [
		item('Try the scribe again', {type: 'retry', handoff}),
		item('Draft it with no model', {type: 'draft', handoff}),
		item('Write it in my editor', {type: 'edit', handoff, open: true}),
	];
}

export function handoffMenu(handoff: HandoffView): StatePatch {
	const archive = {label: handoff.archived ? 'Bring it back' : 'Archive it', move: archiveMove(handoff)};
	return menu(`${handoff.task}: ${handoff.state}`, handoff.failure ? [handoff.failure] : [], [
		...waysOn(handoff),
		archive,
	]);
}

export const statusMenu = (filter: Filter) =>
	menu(
		'Show sessions that are',
		[],
		[undefined, ...statuses].map(status => ({
			label: status ? statusWords[status] : 'in any status',
			move: {filter: {...filter, status}},
		})),
	);

export const endedMenu = (session: SessionView, agents: string[]) =>
	menu(`${session.name} has ended`, session.failure ? [session.failure] : [], [
		item('Resume it', {type: 'resume', session: session.id}),
		{label: 'Fork it', move: forkForm(session, agents)},
	]);
