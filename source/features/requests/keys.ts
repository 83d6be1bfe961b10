import type {Answer} from '../../model/requests/request.js';
import {findPage} from '../../screen/components/request-layout.js';
import {defineGroup, defineListGroup, type KeyGroup, onSession} from '../../screen/keys/binding.js';
import {type Field, textField, unlessBlank} from '../../screen/state/field.js';
import {
	currentQuestion,
	isDenial,
	isRequestGone,
	listChoices,
	openPage,
	pickedChoice,
} from '../../screen/state/request.js';
import {browse, type RequestDialog, type ScreenState, type StatePatch} from '../../screen/state/state.js';
import type {Key} from '../../screen/terminal/key-parser.js';
import {describeOutOfReach} from '../../tracker/view-words.js';
import type {SessionView} from '../../tracker/views.js';
import {openMessageForm, whyNotMessage} from '../messages/keys.js';

function whyNotAnswer(session: SessionView, state: ScreenState): string | undefined {
	const {request, status, name, computer, asks} = session;
	if (asks) return whyNotMessage({session}, state);
	if (request && !computer) return undefined;
	if (!request && status !== 'waiting') return `${name} asks nothing`;
	return `This dialog can be answered only ${describeOutOfReach(session) ?? 'in the session. Attach to it'}`;
}

export const requestKeys = defineListGroup('Answer', [
	{
		name: 'answer',
		keys: ['c'],
		help: 'See what this session asks, and answer it',
		command: 'answer',
		footer: 'answer',
		...onSession({
			whyNot: whyNotAnswer,
			act: (session, state) => {
				const {id, name, request} = session;
				return request
					? {intent: {type: 'show-request', session: id, name, request: request.id}}
					: openMessageForm({session}, {...state, starting: undefined});
			},
		}),
	},
	{
		name: 'dismiss',
		keys: ['z'],
		help: 'Dismiss its question, or mark its turn as read',
		command: 'seen',
		footer: ({session}) => (session?.asks ? 'dismiss' : ''),
		...onSession({
			whyNot: ({name, asks, unread, nearlyFull}) =>
				asks || unread || nearlyFull ? undefined : `${name} has nothing to dismiss`,
			act: ({id}) => ({intent: {type: 'seen', session: id}}),
		}),
	},
]);

function scroll(dialog: RequestDialog, state: ScreenState, rows: number): StatePatch {
	const {top, lowestTop} = findPage(dialog, state);
	return {mode: {...dialog, top: Math.max(0, Math.min(top + rows, lowestTop))}};
}

const turnPage = (dialog: RequestDialog, state: ScreenState, direction: 1 | -1) =>
	scroll(dialog, state, direction * Math.max(1, findPage(dialog, state).height - 1));

/** This also starts the wait for Enter anew, so that a burst of keys answers nothing. */
const dropPick = (dialog: RequestDialog): RequestDialog =>
	dialog.readiness === 'new' ? dialog : {...dialog, pick: undefined, readiness: 'moved'};

/** Only a denial can be picked before all of the page has been on screen. */
function pick(dialog: RequestDialog, state: ScreenState, index: number): RequestDialog | undefined {
	const choice = listChoices(dialog)[index];
	const {rows, top, height, isAllSeen} = findPage(dialog, state);
	if (!choice || dialog.readiness === 'new' || !(isAllSeen || isDenial(choice))) return undefined;
	const row = rows.findIndex(each => each.choice === index);
	const topWithRow = Math.max(Math.min(top, row), row - height + 1);
	return {...dialog, pick: index, readiness: 'moved', top: isAllSeen ? topWithRow : top};
}

const isOnBox = (dialog: RequestDialog) =>
	currentQuestion(dialog)?.multiSelect === true && pickedChoice(dialog)?.does === 'choose';

function tick(dialog: RequestDialog): RequestDialog {
	const {pick: index, ticked} = dialog;
	if (index === undefined || !isOnBox(dialog)) return dialog;
	const changed = ticked.includes(index) ? ticked.filter(each => each !== index) : [...ticked, index];
	return {...dialog, ticked: changed, readiness: 'moved'};
}

/** Scrolls to the end, and then goes through the choices. */
function moveDown(dialog: RequestDialog, state: ScreenState): StatePatch {
	const {below, isAllSeen} = findPage(dialog, state);
	const isReading = below > 0 && (dialog.pick === undefined || !isAllSeen);
	const next = isReading ? undefined : pick(dialog, state, (dialog.pick ?? -1) + 1);
	return next ? {mode: next} : scroll(dialog, state, 1);
}

function moveUp(dialog: RequestDialog, state: ScreenState): StatePatch {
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

function takePick(dialog: RequestDialog): StatePatch {
	const choice = pickedChoice(dialog);
	switch (choice?.does) {
		case 'allow':
			return send(dialog, {kind: 'allow', lasting: choice.lasting});
		case 'deny':
			return send(dialog, {kind: 'deny'});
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

function takeTyped(dialog: RequestDialog): StatePatch {
	const words = unlessBlank(dialog.field?.value ?? '');
	if (pickedChoice(dialog)?.does === 'explain') return send(dialog, {kind: 'deny', reason: words});
	return words ? answerQuestion(dialog, [...listTicked(dialog), words]) : {};
}

function findOpenDialog(state: ScreenState): RequestDialog | undefined {
	const {mode} = state;
	return mode.kind === 'request' && !isRequestGone(mode, state) ? mode : undefined;
}

const tooSoon = 'That key came too soon to count';

function pickByNumber(dialog: RequestDialog, {name}: Key, state: ScreenState): StatePatch {
	const index = /^[1-9]$/.test(name) ? Number(name) - 1 : -1;
	if (!listChoices(dialog)[index]) return {mode: dropPick(dialog)};
	const picked = pick(dialog, state, index);
	if (picked) return {mode: tick(picked)};
	const text = dialog.readiness === 'new' ? tooSoon : 'Read to the end first: space shows more';
	return {mode: dropPick(dialog), notice: {text, isWhyNot: true}};
}

function whyNotTake(dialog: RequestDialog): string | undefined {
	if (dialog.pick === undefined) return 'Pick an answer first, by its number or with the arrows';
	return isOnBox(dialog) && dialog.ticked.length === 0 ? 'Tick an option first, with space' : undefined;
}

const enterWords = {allow: 'allow', deny: 'deny', choose: 'choose', write: 'type', explain: 'type'};

function nameEnter(dialog: RequestDialog): string {
	const choice = pickedChoice(dialog);
	return choice && dialog.readiness === 'ready' ? enterWords[choice.does] : '';
}

function nameSpace(dialog: RequestDialog, state: ScreenState): string {
	if (isOnBox(dialog)) return 'tick';
	return findPage(dialog, state).below > 0 ? 'more' : '';
}

const choosingKeys = defineGroup<RequestDialog>({
	title: 'In a request',
	findTarget(state) {
		const dialog = findOpenDialog(state);
		return dialog?.field ? undefined : dialog;
	},
	bindings: [
		{
			keys: ['j', 'down', 'tab'],
			help: 'Scroll down, then move through the answers; a number picks one at once',
			footer: ({readiness}) => (readiness === 'new' ? '' : 'pick'),
			footerKeys: 'j k 1-9',
			act: moveDown,
		},
		{keys: ['k', 'up', 'shift+tab'], help: 'Move or scroll up', act: moveUp},
		{keys: ['wheeldown'], help: 'Scroll down', act: (dialog, state) => scroll(dialog, state, 3)},
		{keys: ['wheelup'], help: 'Scroll up', act: (dialog, state) => scroll(dialog, state, -3)},
		{
			keys: ['space'],
			help: 'Show the next page, or tick an option where several may be chosen',
			footer: nameSpace,
			act: (dialog, state) => (isOnBox(dialog) ? {mode: tick(dialog)} : turnPage(dialog, state, 1)),
		},
		{keys: ['pagedown'], help: 'Show the next page', act: (dialog, state) => turnPage(dialog, state, 1)},
		{keys: ['pageup', 'b'], help: 'Show the page before', act: (dialog, state) => turnPage(dialog, state, -1)},
		{keys: ['g', 'home'], help: 'Go to the start', act: dialog => ({mode: {...dialog, top: 0}})},
		{
			keys: ['G', 'end'],
			help: 'Go to the first line that has not been shown, or to the end',
			act: (dialog, state) => scroll(dialog, state, Number.POSITIVE_INFINITY),
		},
		{
			keys: ['left'],
			help: 'Go back to the question before',
			footer: 'previous',
			footerKeys: '←',
			whyNot: ({earlier}) => (earlier.length > 0 ? undefined : 'There is no question before this'),
			act: dialog => ({mode: openPage(dialog, dialog.earlier.slice(0, -1))}),
		},
		{
			keys: ['escape', 'q', 'ctrl+c'],
			help: 'Go back, and leave the request open',
			footer: 'back',
			footerKeys: 'esc',
			act: () => ({mode: browse}),
		},
		{
			keys: ['enter'],
			help: 'Give the answer that is picked',
			footer: nameEnter,
			whyNot: whyNotTake,
			act: dialog =>
				dialog.readiness === 'ready'
					? takePick(dialog)
					: {mode: dropPick(dialog), notice: {text: tooSoon, isWhyNot: true}},
		},
	],
	onOtherKey: pickByNumber,
});

const typingKeys = defineGroup<RequestDialog>({
	title: 'Typing a reason or an answer',
	findTarget(state) {
		const dialog = findOpenDialog(state);
		return dialog?.field ? dialog : undefined;
	},
	bindings: [
		{
			keys: ['escape', 'ctrl+c'],
			help: 'Go back to the answers',
			footer: 'back',
			footerKeys: 'esc',
			act: ({field: _, ...dialog}) => ({mode: dialog}),
		},
		{
			keys: ['enter'],
			help: 'Send it',
			footer: 'send',
			whyNot: ({readiness}) => (readiness === 'ready' ? undefined : tooSoon),
			act: takeTyped,
		},
	],
});

const goneKeys = defineGroup<RequestDialog>({
	title: 'In a request that is no longer open',
	findTarget: state => (state.mode.kind === 'request' && !findOpenDialog(state) ? state.mode : undefined),
	// Enter is left out: one that was meant for the request must not reach the list and attach.
	bindings: [
		{keys: ['escape', 'q', 'ctrl+c'], help: 'Go back', footer: 'back', footerKeys: 'esc', act: () => ({mode: browse})},
	],
});

export const requestDialogGroups: KeyGroup[] = [choosingKeys, typingKeys, goneKeys];
