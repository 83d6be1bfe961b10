// The groups of keys that mix several features. A feature's own group is in its keys.ts.

import {usageError} from '../../errors.js';
import {openForkForm} from '../../features/fork/form.js';
import {describeOpening, openHandoff, toggleArchived} from '../../features/handoffs/keys.js';
import {
	listUndelivered,
	openMessageForm,
	openMessageMenu,
	openQueue,
	toggleMark,
	whyNotMark,
	whyNotMessage,
} from '../../features/messages/keys.js';
import {openNewSessionForm} from '../../features/sessions/form.js';
import {whyNotAttach, whyNotResume} from '../../features/sessions/keys.js';
import {inspectOffer} from '../../features/share/keys.js';
import type {SessionView} from '../../tracker/views.js';
import {findLiveSession, listMarked} from '../state/addressee.js';
import {askQuestion, menuItem, openMenu} from '../state/dialogs.js';
import {textField, unlessBlank} from '../state/field.js';
import {openForm} from '../state/form.js';
import type {Intent} from '../state/intent.js';
import {whyOutOfTouch} from '../state/machines.js';
import type {ScreenState, StatePatch} from '../state/state.js';
import {defineListGroup, onHandoff, onSession, type Selection, unlessProjectHas} from './binding.js';

function openEndedMenu(session: SessionView, state: ScreenState): StatePatch {
	const cannotResume = whyNotResume(session);
	const lines = [session.failure, cannotResume].flatMap(line => line || []);
	const resume = menuItem('Resume it', {type: 'resume', session: session.id});
	const fork = {label: 'Fork it', patch: openForkForm(session, state)};
	return openMenu(`${session.name} has ended`, lines, cannotResume ? [fork] : [resume, fork]);
}

function enterRow({session, handoff, message, offer}: Selection, state: ScreenState): StatePatch {
	if (offer) return inspectOffer(offer, state);
	if (message) return openMessageMenu(message);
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

function describeEnter({session, handoff, message, offer}: Selection): string {
	if (offer) return 'See what this shared handoff holds, and open it';
	if (message) return 'Change this message, or send it again';
	if (!session) return handoff ? describeOpening(handoff) : 'Go to this project';
	if (session.status !== 'ended') return 'Attach to this session';
	return whyNotResume(session) ? 'Fork this ended session' : 'Resume or fork this ended session';
}

export const everydayKeys = defineListGroup('Start, fork and message', [
	{
		name: 'enter',
		keys: ['enter'],
		help: 'Attach to a session, or open a handoff',
		helpOnRow: describeEnter,
		command: 'attach, open, retry',
		footer: nameEnterAction,
		whyNot: ({session, handoff, project, message, offer}) =>
			session || handoff || offer || project || (message && message.state !== 'delivered')
				? (whyOutOfTouch(session ?? handoff ?? message) ?? (session && whyNotAttach(session)))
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
		help: 'Fork this session: a new one goes on from its handoff',
		command: 'fork',
		footer: 'fork',
		...onSession({act: openForkForm}),
	},
	{
		name: 'message',
		keys: ['m'],
		help: 'Reply to a session, or to those marked',
		helpOnRow: (_, state) =>
			`Send a message to ${listMarked(state).length > 0 ? 'the marked sessions' : 'this session'}`,
		command: 'send --as-user',
		footer: ({session}) => (session?.asks ? 'reply' : 'message'),
		whyNot: whyNotMessage,
		act: openMessageForm,
	},
]);

function whyNotStop({session, handoff, message}: Selection): string | undefined {
	// Stopping a session that was cut off takes it off the list of those to resume.
	if (session) return session.status === 'ended' && !session.cutOff ? 'This session has ended already' : undefined;
	if (handoff) return handoff.scribe ? undefined : 'This handoff is not being written';
	if (message) return message.state === 'queued' ? undefined : 'Only a queued message can be withdrawn';
	return 'Select a session, a handoff or a message first';
}

function stop({session, handoff, message}: Selection): StatePatch {
	if (message) return {intent: {type: 'withdraw', message: message.id}};
	if (!session) return handoff ? {intent: {type: 'cancel', handoff: handoff.id}} : {};
	const intent: Intent = {type: 'stop', session: session.id};
	if (session.status === 'ended') return {intent: {...intent, wasEnded: true}};
	const lines = [
		session.agentLacks.includes('resume')
			? `Forkline cannot resume this ${session.agent} session.`
			: 'Its conversation is kept, and can be resumed.',
	];
	return askQuestion({title: `Stop ${session.name}?`, lines, yes: 'Stop it', intent, startOnYes: true});
}

function nameStopAction({session, message}: Selection): string {
	if (session) return 'stop';
	return message ? 'withdraw' : 'cancel';
}

function describeStop({session, message}: Selection): string {
	if (session)
		return session.status === 'ended' ? 'Take this session off the list of those to resume' : 'Stop this session';
	return message ? 'Withdraw this message' : 'Stop writing this handoff';
}

export const tidyKeys = defineListGroup('Tidy up', [
	{
		name: 'archive',
		keys: ['a'],
		help: 'Archive a handoff, or bring it back',
		helpOnRow({session, handoff}) {
			const which = session ? "this session's handoff" : 'this handoff';
			return handoff?.archived ? `Bring back ${which}` : `Archive ${which}`;
		},
		command: 'archive, unarchive',
		footer: ({handoff}) => (handoff?.archived ? 'unarchive' : 'archive'),
		...onHandoff({act: toggleArchived}),
	},
	{
		name: 'archiveConsumed',
		keys: ['A'],
		help: 'Archive every delivered handoff',
		command: 'archive --consumed',
		whyNot: unlessProjectHas(
			({handoffs}) => handoffs.some(({state, archived}) => state === 'consumed' && !archived),
			'No delivered handoffs to archive',
		),
		act: () => ({intent: {type: 'archive-consumed'}}),
	},
	{
		name: 'undo',
		keys: ['u'],
		help: 'Undo the last archive or hide',
		command: 'unarchive, hide --undo',
		whyNot: (_, {undo}) => (undo ? undefined : 'There is no archive or hide to undo'),
		act: (_, {undo}) => ({intent: undo, undo: undefined}),
	},
	{
		name: 'prune',
		keys: ['P'],
		help: 'List archived documents, and delete them',
		command: 'prune',
		whyNot: unlessProjectHas(({handoffs}) => handoffs.some(({archived}) => archived), 'Nothing to prune'),
		act: () => ({intent: {type: 'list-prunable'}}),
	},
	{
		name: 'stop',
		keys: ['x'],
		help: 'Stop a session or a fork, or withdraw a message',
		helpOnRow: describeStop,
		command: 'stop, cancel',
		footer: nameStopAction,
		whyNot: row => whyOutOfTouch(row.session ?? row.handoff ?? row.message) ?? whyNotStop(row),
		act: stop,
	},
	{
		name: 'hide',
		keys: ['d'],
		help: 'Hide a session, or show it again',
		helpOnRow: ({session}) => (session?.hidden ? 'Show this session again' : 'Hide this session'),
		command: 'hide',
		...onSession({act: ({id, hidden}) => ({intent: {type: 'hide', session: id, hidden: !hidden}})}),
	},
	{
		name: 'forget',
		keys: ['X'],
		help: 'Delete all that Forkline holds of this session',
		command: 'forget',
		...onSession({
			whyNot: ({status}) => (status === 'ended' ? undefined : 'Stop this session first'),
			act: ({id}) => ({intent: {type: 'forget', session: id}}),
		}),
	},
]);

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

export const startingKeys = defineListGroup('Queue, mark, and go elsewhere', [
	{
		name: 'queue',
		keys: ['M'],
		help: "Edit, reorder or withdraw this session's queued messages",
		command: 'messages, cancel, retry',
		...onSession({
			whyNot(session, state) {
				if (state.view === 'projects') return "Go to its project to see a session's queue";
				return listUndelivered(state, findLiveSession(state, session)).length > 0
					? undefined
					: 'Nothing is queued for it';
			},
			act: openQueue,
		}),
	},
	{
		name: 'mark',
		keys: ['*'],
		help: 'Mark a session for a message to several, or unmark it',
		helpOnRow: ({id = ''}, {starting}) =>
			starting?.marked?.includes(id) ? 'Unmark this session' : 'Mark this session for a message to several',
		...onSession({whyNot: whyNotMark, act: toggleMark}),
	},
	{
		name: 'shell',
		keys: ['!'],
		help: "Open a shell in a session's folder, or the project's",
		helpOnRow: ({session}) => `Open a shell in ${session ? "this session's" : "the project's"} folder`,
		whyNot: ({session}) => whyOutOfTouch(session),
		act: ({session}) => ({intent: {type: 'shell', session: session?.id}}),
	},
	{name: 'addProject', keys: ['+'], help: 'Add a project, and go to it', act: openAddProjectForm},
	{
		name: 'setup',
		keys: ['I'],
		help: 'Install the plugin for sessions that you start yourself',
		command: 'setup',
		act: () => ({
			...askQuestion({
				title: "Install Forkline's plugin?",
				lines: [
					'Sessions that you start yourself then take messages, and keep your words when they compact.',
					'`forkline setup --remove` undoes it.',
				],
				yes: 'Install it',
				intent: {type: 'setup'},
			}),
			offersSetup: false,
		}),
	},
]);
