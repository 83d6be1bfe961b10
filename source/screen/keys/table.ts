import {handoffKeys} from '../../features/handoffs/keys.js';
import {requestDialogGroups, requestKeys} from '../../features/requests/keys.js';
import {reviewKeys} from '../../features/review/keys.js';
import {sessionKeys} from '../../features/sessions/keys.js';
import {shareKeys} from '../../features/share/keys.js';
import {worktreeKeys} from '../../features/worktrees/keys.js';
import type {ScreenState, StatePatch} from '../state/state.js';
import type {Key} from '../terminal/key-parser.js';
import {everydayKeys, startingKeys, tidyKeys} from './actions.js';
import {currentKeys, type KeyGroup} from './binding.js';
import {menuKeys, previewKeys, reachingKeys} from './dialogs.js';
import {choiceKeys, formKeys, mentionKeys, textFieldKeys} from './form.js';
import {defineScreenKeys} from './help.js';
import {filterKeys, navigationKeys} from './navigation.js';
import {readingDialogGroups, readingKeys} from './reader.js';

export const listGroups: KeyGroup[] = [
	requestKeys,
	everydayKeys,
	tidyKeys,
	sessionKeys,
	handoffKeys,
	readingKeys,
	reviewKeys,
	worktreeKeys,
	shareKeys,
	startingKeys,
	filterKeys,
	navigationKeys,
	defineScreenKeys(() => keyTable),
];

export const dialogGroups = [
	mentionKeys,
	formKeys,
	choiceKeys,
	...requestDialogGroups,
	...readingDialogGroups,
	textFieldKeys,
	menuKeys,
	previewKeys,
	reachingKeys,
];

/** The one table of keys. Dispatch, the footer, the actions menu, help and docs/reference/keys.md all come from it. */
export const keyTable: KeyGroup[] = [...listGroups, ...dialogGroups];

/** A dialog's keys come before those of the list behind it. */
const byPrecedence = [...dialogGroups, ...listGroups];

const findActiveGroups = (state: ScreenState) => byPrecedence.flatMap(group => group.activate(state) ?? []);

export function dispatchKey(state: ScreenState, key: Key): StatePatch {
	const groups = findActiveGroups(state);
	const pressed = groups
		.flatMap(group => group.bindings)
		.find(({binding}) => currentKeys(state, binding).includes(key.name));
	if (pressed) {
		const reason = pressed.whyNot();
		return reason === undefined ? pressed.act() : {notice: {text: reason, isWhyNot: true}};
	}
	// However the keys are bound, there is a way out.
	if (key.name === 'ctrl+c') return {intent: {type: 'quit'}};
	const [patch = {}] = groups.flatMap(group => group.onOtherKey(key) ?? []);
	return patch;
}

export type Hint = {keys: string; word: string};

/** The keys that apply now and have a place in the footer. */
export function listFooterHints(state: ScreenState): Hint[] {
	const hints: Hint[] = [];
	const taken = new Set<string>();
	for (const {binding, footer, whyNot} of findActiveGroups(state).flatMap(group => group.bindings)) {
		const keys = currentKeys(state, binding);
		const key = keys.find(each => !taken.has(each));
		const word = footer();
		if (key && word && whyNot() === undefined) hints.push({keys: binding.footerKeys ?? key, word});
		for (const each of keys) taken.add(each);
	}
	return hints;
}
