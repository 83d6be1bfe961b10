import {usageError} from '../../../errors.js';
import type {SessionView} from '../../../tracker/views.js';
import {choiceField, textField, unlessBlank} from '../../state/field.js';
import {openForm} from '../../state/form.js';
import type {Intent, ScreenState, StatePatch} from '../../state/state.js';

const documents = {
	scribe: 'the scribe writes it',
	edit: 'the scribe writes it, then I edit it',
	draft: 'draft it with no model',
	file: 'use the file below',
};
const receivers = {open: 'open it now', keep: 'keep the handoff to open later'};
const sources = {run: 'keeps running', stop: 'stops after the receipt'};
const changes = {leave: 'stay with the source', copy: 'are copied to the worktree'};

function readForm(source: SessionView, value: (field: string) => string): Intent {
	const from = unlessBlank(value('file'));
	if (value('document') === documents.file && !from) throw usageError('no file is named', 'type its path under File');
	return {
		type: 'fork',
		fork: {
			source: source.id,
			goal: unlessBlank(value('goal')),
			task: unlessBlank(value('task')),
			from,
			noModel: value('document') === documents.draft,
			worktree: unlessBlank(value('worktree')),
			withChanges: value('changes') === changes.copy,
			agent: value('agent'),
			stopSource: value('source') === sources.stop,
			edit: value('document') === documents.edit,
			open: value('receiver') === receivers.open,
		},
	};
}

export function openForkForm(source: SessionView, {overview}: ScreenState): StatePatch {
	const hasScribe = !source.agentLacks.includes('scribe');
	const noScribeNote = `The agent "${source.agent}" has no scribe, so the document is a draft from git, or a file that you name.`;
	return openForm({
		title: `Fork ${source.name}: what is the next session for?`,
		note: hasScribe ? undefined : noScribeNote,
		fields: [
			textField('goal', 'Goal'),
			textField('task', 'Task name', 'optional'),
			choiceField('document', 'Document', hasScribe ? Object.values(documents) : [documents.draft, documents.file]),
			textField('file', 'File', 'optional: a document that exists'),
			choiceField('receiver', 'Receiver', Object.values(receivers)),
			choiceField('source', 'Source', Object.values(sources)),
			textField('worktree', 'Worktree', 'optional: a branch to work on, in a folder of its own'),
			choiceField('changes', 'Uncommitted changes', Object.values(changes)),
			choiceField('agent', 'Agent', overview.agents),
		],
		submit: value => readForm(source, value),
	});
}
