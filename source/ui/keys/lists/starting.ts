import {usageError} from '../../../errors.js';
import type {SessionView} from '../../../tracker/views.js';
import {textField, unlessBlank} from '../../state/field.js';
import {openForm} from '../../state/form.js';
import {whyOutOfTouch} from '../../state/machines.js';
import type {ScreenState, StatePatch} from '../../state/state.js';
import {defineListGroup, onSession} from '../binding.js';
import {whyTakesNoMessages} from './message-form.js';

function whyNotMark(session: SessionView, state: ScreenState): string | undefined {
	if (state.starting?.marked?.includes(session.id)) return undefined;
	if (state.view === 'projects') return 'Marks hold within one project. Go to the project, and mark its sessions there';
	return whyTakesNoMessages(session, state);
}

function toggleMark({id}: SessionView, {starting}: ScreenState): StatePatch {
	const before = starting?.marked ?? [];
	const marked = before.includes(id) ? before.filter(each => each !== id) : [...before, id];
	return {starting: {...starting, marked}};
}

const openAddProjectForm = () =>
	openForm({
		title: 'Add a project',
		fields: [textField('path', 'Folder', 'such as ~/code/api or ../api')],
		submit(value) {
			const path = unlessBlank(value('path'));
			if (!path) throw usageError('no folder is named', 'type its path');
			return {type: 'add-project', path};
		},
	});

export const startingKeys = defineListGroup('Mark, and go elsewhere', [
	{
		name: 'mark',
		keys: ['*'],
		help: 'Mark the session for a message to several, or unmark it',
		...onSession({whyNot: whyNotMark, act: toggleMark}),
	},
	{
		name: 'shell',
		keys: ['!'],
		help: "Open a shell in the session's folder, or the project's",
		whyNot: ({session}) => whyOutOfTouch(session),
		act: ({session}) => ({intent: {type: 'shell', session: session?.id}}),
	},
	{name: 'addProject', keys: ['+'], help: 'Add a project, and go to it', act: openAddProjectForm},
]);
