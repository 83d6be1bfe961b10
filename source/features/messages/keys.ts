import {checkMessageText} from '../../model/messages/message.js';
import {currentKeys, type Selection} from '../../screen/keys/binding.js';
import {findLiveSession, listMarked} from '../../screen/state/addressee.js';
import {wrappingField} from '../../screen/state/field.js';
import {openForm} from '../../screen/state/form.js';
import {whyOutOfTouch} from '../../screen/state/machines.js';
import type {ScreenState, StatePatch} from '../../screen/state/state.js';
import {count} from '../../text/template.js';
import type {SessionView} from '../../tracker/views.js';
import {sessionKeys, whyNotResume} from '../sessions/keys.js';

function describeAddressees(addressees: SessionView[], areMarked: boolean) {
	const names = addressees.map(({name}) => name).join(', ');
	if (!areMarked) return {title: `Message to ${names}`};
	return {title: `Message to ${count(addressees.length, 'marked session')}`, note: names};
}

/** The line goes to the marked sessions, and with no marks to the selected one. */
export function openMessageForm({session}: Selection, state: ScreenState): StatePatch {
	const marked = listMarked(state);
	const areMarked = marked.length > 0;
	const addressees = areMarked || !session ? marked : [findLiveSession(state, session)];
	return openForm({
		...describeAddressees(addressees, areMarked),
		fields: [wrappingField('text', 'One line')],
		clearsMarks: areMarked,
		submit(value) {
			checkMessageText(value('text'));
			return {type: 'send', to: addressees.map(({id, name}) => ({id, name})), text: value('text')};
		},
	});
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
