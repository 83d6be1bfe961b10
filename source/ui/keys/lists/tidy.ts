import type {HandoffView} from '../../../tracker/views.js';
import {askQuestion} from '../../state/dialogs.js';
import {whyOutOfTouch} from '../../state/machines.js';
import type {Intent, StatePatch} from '../../state/state.js';
import {defineListGroup, onHandoff, onSession, type Selection, unlessProjectHas} from '../binding.js';

export function toggleArchived({id, task, state, archived}: HandoffView): StatePatch {
	const intent: Intent = {type: 'archive', handoffs: [id], archived: !archived};
	if (archived || state === 'consumed') return {intent};
	const lines = [`It is ${state}, not consumed. Its document stays where it is.`];
	return askQuestion({title: `Archive ${task}?`, lines, yes: 'Archive it', intent});
}

function whyNotStop({session, handoff, message}: Selection): string | undefined {
	// Stopping a session that was cut off takes it off the list of those to resume.
	if (session) return session.status === 'ended' && !session.cutOff ? 'This session has ended already' : undefined;
	if (handoff) return handoff.scribe ? undefined : 'No scribe is writing this handoff';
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

export const tidyKeys = defineListGroup('Tidy up', [
	{
		name: 'archive',
		keys: ['a'],
		help: 'Archive the handoff, or bring it back',
		command: 'archive, unarchive',
		footer: ({handoff}) => (handoff?.archived ? 'unarchive' : 'archive'),
		...onHandoff({act: toggleArchived}),
	},
	{
		name: 'archiveConsumed',
		keys: ['A'],
		help: 'Archive every consumed handoff',
		command: 'archive --consumed',
		whyNot: unlessProjectHas(
			({handoffs}) => handoffs.some(({state, archived}) => state === 'consumed' && !archived),
			'No consumed handoffs to archive',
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
		help: 'Stop the session or scribe, or withdraw the message',
		command: 'stop, cancel',
		footer: nameStopAction,
		whyNot: row => whyOutOfTouch(row.session ?? row.handoff ?? row.message) ?? whyNotStop(row),
		act: stop,
	},
	{
		name: 'hide',
		keys: ['d'],
		help: 'Hide the session, or show it again',
		command: 'hide',
		...onSession({act: ({id, hidden}) => ({intent: {type: 'hide', session: id, hidden: !hidden}})}),
	},
	{
		name: 'forget',
		keys: ['X'],
		help: 'Delete all that Forkline holds of the session',
		command: 'forget',
		...onSession({
			whyNot: ({status}) => (status === 'ended' ? undefined : 'Stop this session first'),
			act: ({id}) => ({intent: {type: 'forget', session: id}}),
		}),
	},
]);
