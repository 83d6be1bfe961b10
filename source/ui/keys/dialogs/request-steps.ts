// What the keys of a request's dialog do.
import type {Answer} from '../../../model/requests/request.js';
import {findPage} from '../../components/request-page.js';
import {type Field, textField, unlessBlank} from '../../state/field.js';
import {
	currentQuestion,
	isDenial,
	listChoices,
	openPage,
	pickedChoice,
	type RequestDialog,
} from '../../state/request.js';
import {browse, type ScreenState, type StatePatch} from '../../state/state.js';

export function scroll(dialog: RequestDialog, state: ScreenState, rows: number): StatePatch {
	const {top, lowestTop} = findPage(dialog, state);
	return {mode: {...dialog, top: Math.max(0, Math.min(top + rows, lowestTop))}};
}

export const turnPage = (dialog: RequestDialog, state: ScreenState, direction: 1 | -1) =>
	scroll(dialog, state, direction * Math.max(1, findPage(dialog, state).height - 1));

/** This also starts the wait for Enter anew, so that a burst of keys answers nothing. */
export const dropPick = (dialog: RequestDialog): RequestDialog =>
	dialog.readiness === 'new' ? dialog : {...dialog, pick: undefined, readiness: 'moved'};

/** Only a denial can be picked before all of the page has been on screen. */
export function pick(dialog: RequestDialog, state: ScreenState, index: number): RequestDialog | undefined {
	const choice = listChoices(dialog)[index];
	const {rows, top, height, isAllSeen} = findPage(dialog, state);
	if (!choice || dialog.readiness === 'new' || !(isAllSeen || isDenial(choice))) return undefined;
	const row = rows.findIndex(each => each.choice === index);
	const topWithRow = Math.max(Math.min(top, row), row - height + 1);
	return {...dialog, pick: index, readiness: 'moved', top: isAllSeen ? topWithRow : top};
}

export const isOnBox = (dialog: RequestDialog) =>
	currentQuestion(dialog)?.multiSelect === true && pickedChoice(dialog)?.does === 'choose';

export function tick(dialog: RequestDialog): RequestDialog {
	const {pick: index, ticked} = dialog;
	if (index === undefined || !isOnBox(dialog)) return dialog;
	const changed = ticked.includes(index) ? ticked.filter(each => each !== index) : [...ticked, index];
	return {...dialog, ticked: changed, readiness: 'moved'};
}

/** Scrolls to the end, and then goes through the choices. */
export function moveDown(dialog: RequestDialog, state: ScreenState): StatePatch {
	const {below, isAllSeen} = findPage(dialog, state);
	const isReading = below > 0 && (dialog.pick === undefined || !isAllSeen);
	const next = isReading ? undefined : pick(dialog, state, (dialog.pick ?? -1) + 1);
	return next ? {mode: next} : scroll(dialog, state, 1);
}

export function moveUp(dialog: RequestDialog, state: ScreenState): StatePatch {
	if (dialog.pick === undefined) return scroll(dialog, state, -1);
	return {mode: pick(dialog, state, dialog.pick - 1) ?? dropPick(dialog)};
}

const send = ({session, name, request}: RequestDialog, answer: Answer): StatePatch => ({
	mode: browse,
	intent: {type: 'answer-request', session, name, request: request.id, answer},
});

function answerQuestion(dialog: RequestDialog, chosen: string[]): StatePatch {
	const choices = [...dialog.earlier, chosen];
	const next = openPage(dialog, choices);
	return currentQuestion(next) ? {mode: next} : send(dialog, {kind: 'choose', choices});
}

const listTicked = (dialog: RequestDialog) =>
	listChoices(dialog).flatMap(({label}, index) => (dialog.ticked.includes(index) ? [label] : []));

const startTyping = (dialog: RequestDialog, field: Field): StatePatch => ({mode: {...dialog, field, readiness: 'new'}});

export function takePick(dialog: RequestDialog): StatePatch {
	const choice = pickedChoice(dialog);
	switch (choice?.does) {
		case 'allow':
		case 'deny':
			return send(dialog, {kind: choice.does});
		case 'choose':
			return answerQuestion(dialog, isOnBox(dialog) ? listTicked(dialog) : [choice.label]);
		case 'write':
			return startTyping(dialog, textField('answer', 'Your answer'));
		case 'explain':
			return startTyping(dialog, textField('reason', 'Reason', 'what the session should do instead'));
		default:
			return {};
	}
}

export function takeTyped(dialog: RequestDialog): StatePatch {
	const words = unlessBlank(dialog.field?.value ?? '');
	if (pickedChoice(dialog)?.does === 'explain') return send(dialog, {kind: 'deny', reason: words});
	return words ? answerQuestion(dialog, [...listTicked(dialog), words]) : {};
}
