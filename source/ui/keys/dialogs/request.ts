import {findPage} from '../../components/request-page.js';
import {isRequestGone, listChoices, openPage, pickedChoice, type RequestDialog} from '../../state/request.js';
import {browse, type ScreenState, type StatePatch} from '../../state/state.js';
import type {Key} from '../../terminal/key-parser.js';
import {defineGroup, type KeyGroup} from '../binding.js';
import {
	dropPick,
	isOnBox,
	moveDown,
	moveUp,
	pick,
	scroll,
	takePick,
	takeTyped,
	tick,
	turnPage,
} from './request-steps.js';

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
