import type {SessionView} from '../../../tracker/views.js';
import {menuItem, openMenu} from '../../state/dialogs.js';
import {whyOutOfTouch} from '../../state/machines.js';
import type {ScreenState, StatePatch} from '../../state/state.js';
import {defineListGroup, onSession, type Selection} from '../binding.js';
import {openForkForm} from './fork-form.js';
import {openHandoff} from './handoffs.js';
import {openMessageForm, whyNotMessage} from './message-form.js';
import {openNewSessionForm} from './new-session-form.js';
import {whyNotAttach, whyNotResume} from './sessions.js';

function openEndedMenu(session: SessionView, state: ScreenState): StatePatch {
	const cannotResume = whyNotResume(session);
	const lines = [session.failure, cannotResume].flatMap(line => line || []);
	const resume = menuItem('Resume it', {type: 'resume', session: session.id});
	const fork = {label: 'Fork it', patch: openForkForm(session, state)};
	return openMenu(`${session.name} has ended`, lines, cannotResume ? [fork] : [resume, fork]);
}

function enterRow({session, handoff}: Selection, state: ScreenState): StatePatch {
	if (session?.status === 'ended') return openEndedMenu(session, state);
	if (session) return {intent: {type: 'attach', session: session.id}};
	if (handoff) return openHandoff(handoff, state);
	return {intent: {type: 'switch-project'}};
}

function nameEnterAction({session}: Selection): string {
	if (!session) return 'open';
	if (session.status !== 'ended') return 'attach';
	return whyNotResume(session) ? 'open' : 'resume';
}

export const everydayKeys = defineListGroup('Start, fork and message', [
	{
		name: 'enter',
		keys: ['enter'],
		help: 'Attach to the session, or act on the handoff',
		command: 'attach, open, retry',
		footer: nameEnterAction,
		whyNot: ({session, handoff, project}) =>
			session || handoff || project
				? (whyOutOfTouch(session ?? handoff) ?? (session && whyNotAttach(session)))
				: 'Select a session, a handoff or a project first',
		act: enterRow,
	},
	{
		name: 'new',
		keys: ['n'],
		help: 'Start a session',
		command: 'new',
		footer: 'new',
		act: (_, state) => ({...openNewSessionForm(state), view: state.view === 'projects' ? 'projects' : 'sessions'}),
	},
	{
		name: 'fork',
		keys: ['f'],
		help: 'Fork the session into a handoff',
		command: 'fork',
		footer: 'fork',
		...onSession({act: openForkForm}),
	},
	{
		name: 'message',
		keys: ['m'],
		help: 'Send one line to the session, or to those marked',
		command: 'send',
		footer: 'message',
		whyNot: whyNotMessage,
		act: openMessageForm,
	},
]);
