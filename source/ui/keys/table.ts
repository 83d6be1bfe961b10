import type {KeyGroup} from './binding.js';
import {choiceKeys, textFieldKeys} from './dialogs/field.js';
import {formKeys} from './dialogs/form.js';
import {menuKeys} from './dialogs/menu.js';
import {previewKeys} from './dialogs/preview.js';
import {reachingKeys} from './dialogs/reaching.js';
import {readingDialogGroups} from './dialogs/reading.js';
import {requestDialogGroups} from './dialogs/request.js';
import {everydayKeys} from './lists/everyday.js';
import {filterKeys} from './lists/filter.js';
import {handoffKeys} from './lists/handoffs.js';
import {navigationKeys} from './lists/navigation.js';
import {readingKeys} from './lists/reading.js';
import {requestKeys} from './lists/requests.js';
import {defineScreenKeys} from './lists/screen.js';
import {sessionKeys} from './lists/sessions.js';
import {startingKeys} from './lists/starting.js';
import {tidyKeys} from './lists/tidy.js';
import {worktreeKeys} from './lists/worktrees.js';

export const listGroups: KeyGroup[] = [
	requestKeys,
	everydayKeys,
	tidyKeys,
	sessionKeys,
	handoffKeys,
	readingKeys,
	worktreeKeys,
	startingKeys,
	filterKeys,
	navigationKeys,
	defineScreenKeys(() => keyTable),
];

export const dialogGroups = [
	formKeys,
	choiceKeys,
	...requestDialogGroups,
	...readingDialogGroups,
	textFieldKeys,
	menuKeys,
	previewKeys,
	reachingKeys,
];

/** The one table of keys. Dispatch, the footer, the actions menu, help and docs/keys.md all come from it. */
export const keyTable: KeyGroup[] = [...listGroups, ...dialogGroups];
