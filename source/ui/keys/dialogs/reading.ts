// The keys that a reader has because of what it shows.
import type {HandoffView, SessionView} from '../../../tracker/views.js';
import {findReadHandoff, findReadSession} from '../../state/read-mode.js';
import type {Reader} from '../../state/reader.js';
import {browse, type StatePatch} from '../../state/state.js';
import {defineGroup} from '../binding.js';
import {openForkForm} from '../lists/fork-form.js';
import {editHandoff, openHandoff, whyNotEdit} from '../lists/handoffs.js';
import {whyNotAttach, whyNotResume} from '../lists/sessions.js';
import {findDialogKeys} from './find.js';
import {byStops, readerKeys} from './reader.js';
import {readerPromptKeys} from './reader-prompt.js';

/** Leaves the reader for the row that it showed. */
const leaveFor = (id: string, patch: StatePatch): StatePatch => ({mode: browse, select: id, ...patch});

const conversationKeys = defineGroup<SessionView>({
	title: 'In a conversation',
	findTarget: state => (state.mode.kind === 'reader' ? findReadSession(state) : undefined),
	bindings: [
		{
			keys: ['enter'],
			help: 'Attach to the session',
			footer: 'attach',
			whyNot: session =>
				session.status === 'ended'
					? (whyNotResume(session) ?? 'It has ended. Press r to resume it')
					: whyNotAttach(session),
			act: ({id}) => leaveFor(id, {intent: {type: 'attach', session: id}}),
		},
		{
			keys: ['r'],
			help: 'Resume the ended session',
			footer: 'resume',
			whyNot: whyNotResume,
			act: ({id}) => leaveFor(id, {intent: {type: 'resume', session: id}}),
		},
		{
			keys: ['f'],
			help: 'Fork the session',
			footer: 'fork',
			act: (session, state) => leaveFor(session.id, openForkForm(session, state)),
		},
	],
});

const documentKeys = defineGroup<HandoffView>({
	title: "In a handoff's document",
	findTarget: state => (state.mode.kind === 'reader' ? findReadHandoff(state) : undefined),
	bindings: [
		{
			keys: ['o'],
			help: 'Open its receiver',
			footer: 'open',
			act: (handoff, state) => leaveFor(handoff.id, openHandoff(handoff, state)),
		},
		{keys: ['i'], help: 'Edit the document', footer: 'edit', whyNot: whyNotEdit, act: editHandoff},
	],
});

const diffKeys = defineGroup<Reader>({
	title: 'In a diff',
	findTarget: ({mode}) => (mode.kind === 'reader' && mode.outline ? mode : undefined),
	bindings: [
		{keys: ['}'], help: 'Go to the next hunk', footer: 'hunk', footerKeys: '{ }', act: byStops('hunk', 1)},
		{keys: ['{'], help: 'Go to the hunk before', act: byStops('hunk', -1)},
	],
});

export const readingDialogGroups = [
	findDialogKeys,
	conversationKeys,
	documentKeys,
	diffKeys,
	readerKeys,
	readerPromptKeys,
];
