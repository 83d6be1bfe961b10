import {checkMessageText} from '../../model/messages/message.js';
import {currentKeys, type Selection} from '../../screen/keys/binding.js';
import {findLiveSession, listMarked} from '../../screen/state/addressee.js';
import {menuItem, openMenu} from '../../screen/state/dialogs.js';
import {wrappingField} from '../../screen/state/field.js';
import {openForm} from '../../screen/state/form.js';
import type {Intent} from '../../screen/state/intent.js';
import {whyOutOfTouch} from '../../screen/state/machines.js';
import type {ScreenState, StatePatch} from '../../screen/state/state.js';
import {count} from '../../text/template.js';
import type {MessageView, SessionView} from '../../tracker/views.js';
import {sessionKeys, whyNotResume} from '../sessions/keys.js';

/** What the user should know before typing. An agent that takes a message at a turn's end takes it for a prompt. */
function writeNote(addressees: SessionView[], areMarked: boolean, {overview}: ScreenState): string | undefined {
	const names = (some: SessionView[]) => some.map(({name}) => name).join(', ');
	const unable = addressees.filter(({takesLines, agent}) => !takesLines && agent === overview.agents[0]);
	const warning = `${names(unable)} was interrupted or runs without Forkline's mod, so there this is only a notification, and no answer or consent.`;
	const notes = [areMarked ? names(addressees) : addressees[0]?.asks, unable.length > 0 && warning];
	return notes.filter(Boolean).join(areMarked ? '. ' : ' ') || undefined;
}

/** The line goes to the marked sessions, and with no marks to the selected one. */
export function openMessageForm({session}: Selection, state: ScreenState): StatePatch {
	const marked = listMarked(state);
	const areMarked = marked.length > 0;
	const addressees = areMarked || !session ? marked : [findLiveSession(state, session)];
	const [only] = areMarked ? [] : addressees;
	return openForm({
		title: `Message to ${only?.name ?? count(addressees.length, 'marked session')}`,
		note: writeNote(addressees, areMarked, state),
		fields: [wrappingField('text', 'One line')],
		clearsMarks: areMarked,
		attachesTo: only?.host && !only.takesLines ? only.id : undefined,
		filesOf: {session: addressees[0]?.id},
		submit(value) {
			checkMessageText(value('text'));
			const to = addressees.map(({id, name, takesLines}) => ({id, name, takesLines}));
			return {type: 'send', to, text: value('text')};
		},
	});
}

/** The messages that a session has yet to get: those that wait, in order, and those that have failed since the last arrived. */
export function listUndelivered({overview}: ScreenState, {id}: SessionView): MessageView[] {
	const own = overview.messages.filter(({to, reason}) => to === id && reason !== 'withdrawn');
	const last = own.findLastIndex(({state}) => state === 'delivered');
	return own.filter(({state}, index) => state === 'queued' || index > last);
}

const openEditForm = ({id, text}: MessageView) =>
	openForm({
		title: 'Change the message',
		fields: [{...wrappingField('text', 'One line'), value: text, caret: text.length}],
		submit(value) {
			checkMessageText(value('text'));
			return {type: 'changeMessage', message: id, text: value('text')};
		},
	});

export function openMessageMenu(message: MessageView): StatePatch {
	const {id, text, state, paused, reason} = message;
	const item = (key: string, label: string, intent: Intent) => ({key, ...menuItem(label, intent)});
	const send = item('s', paused ? 'Send it now' : 'Send it again', {type: 'changeMessage', message: id});
	const whileQueued = [
		{key: 'e', label: 'Edit it', patch: openEditForm(message)},
		item('K', 'Move it up', {type: 'changeMessage', message: id, step: -1}),
		item('J', 'Move it down', {type: 'changeMessage', message: id, step: 1}),
		item('x', 'Withdraw it', {type: 'withdraw', message: id}),
	];
	const items = state === 'failed' ? [send] : [...(paused ? [send] : []), ...whileQueued];
	return openMenu(`A ${state} message`, [text, ...(reason ? [`(${reason})`] : [])], items);
}

export function openQueue(session: SessionView, state: ScreenState): StatePatch {
	const messages = listUndelivered(state, findLiveSession(state, session));
	const items = messages.map((message, index) => ({
		key: index < 9 ? String(index + 1) : undefined,
		label: `${message.state === 'failed' ? '(failed) ' : ''}${message.text}`,
		patch: openMessageMenu(message),
	}));
	const pause = messages.find(({paused}) => paused)?.reason;
	return openMenu(
		`Messages for ${session.name}`,
		pause ? [`The queue is ${pause}. It goes on after your next turn.`] : [],
		items,
	);
}

function explainEnded(session: SessionView, state: ScreenState): string {
	const resume = sessionKeys.bindings.find(({name}) => name === 'resume');
	const [key] = resume && !whyNotResume(session) ? currentKeys(state, resume) : [];
	return `This session has ended, so it takes no messages${key ? `. Press ${key} to resume it` : ''}`;
}

function whyTakesNoMessages(session: SessionView, state: ScreenState): string | undefined {
	if (whyOutOfTouch(session)) return whyOutOfTouch(session);
	const {agent, agentLacks, status, takesMessages, host, computer} = findLiveSession(state, session);
	const isEnded = status === 'ended';
	if (computer) return `It runs on the computer ${computer}. Send the message there`;
	if (agentLacks.includes('messages'))
		return `This ${agent} session takes no messages${isEnded ? '' : '. Attach, and say it there'}`;
	if (isEnded) return explainEnded(session, state);
	if (takesMessages) return undefined;
	const advice = host ? 'Attach, and say it there' : 'Use its own terminal';
	const mayBeAsleep = status === 'idle' && agent !== state.overview.agents[0];
	if (mayBeAsleep) return `Forkline cannot wake this idle ${agent} session. ${advice}`;
	return `Without Forkline's hooks, it takes no messages. ${advice}`;
}

export function whyNotMessage({session}: Selection, state: ScreenState): string | undefined {
	const marked = listMarked(state);
	if (marked.length === 0) return session ? whyTakesNoMessages(session, state) : 'Select a session first';
	if (state.view === 'projects') return 'Sessions are marked. Send to them from the Sessions view, or clear the marks';
	const canSend = marked.some(each => whyTakesNoMessages(each, state) === undefined);
	return canSend ? undefined : 'None of the marked sessions takes messages now';
}

export function whyNotMark(session: SessionView, state: ScreenState): string | undefined {
	if (state.starting?.marked?.includes(session.id)) return undefined;
	if (state.view === 'projects') return 'Marks hold within one project. Go to the project, and mark its sessions there';
	return whyTakesNoMessages(session, state);
}

export function toggleMark({id}: SessionView, {starting}: ScreenState): StatePatch {
	const before = starting?.marked ?? [];
	const marked = before.includes(id) ? before.filter(each => each !== id) : [...before, id];
	return {starting: {...starting, marked}};
}
