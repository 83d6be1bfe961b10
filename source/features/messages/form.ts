import {checkMessageText} from '../../model/messages/message.js';
import type {Selection} from '../../screen/keys/binding.js';
import {findLiveSession, listMarked} from '../../screen/state/addressee.js';
import {wrappingField} from '../../screen/state/field.js';
import {openForm} from '../../screen/state/form.js';
import type {ScreenState, StatePatch} from '../../screen/state/state.js';
import {count} from '../../text/template.js';
import type {SessionView} from '../../tracker/views.js';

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
