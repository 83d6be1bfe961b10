import type {KeyGroup} from './binding.js';
import {choiceKeys, textFieldKeys} from './dialogs/field.js';
import {findDialogKeys} from './dialogs/find.js';
import {formKeys} from './dialogs/form.js';
import {menuKeys} from './dialogs/menu.js';
import {previewKeys} from './dialogs/preview.js';
import {readerKeys} from './dialogs/reader.js';
import {everydayKeys} from './lists/everyday.js';
import {filterKeys} from './lists/filter.js';
import {handoffKeys} from './lists/handoffs.js';
import {navigationKeys} from './lists/navigation.js';
import {defineScreenKeys} from './lists/screen.js';
import {sessionKeys} from './lists/sessions.js';
import {tidyKeys} from './lists/tidy.js';

export const listGroups: KeyGroup[] = [
	everydayKeys,
	tidyKeys,
	sessionKeys,
	handoffKeys,
	filterKeys,
	navigationKeys,
	defineScreenKeys(() => keyTable),
];

export const dialogGroups = [formKeys, choiceKeys, findDialogKeys, textFieldKeys, menuKeys, readerKeys, previewKeys];

/** The one table of keys. Dispatch, the footer, the actions menu, help and docs/keys.md all come from it. */
export const keyTable: KeyGroup[] = [...listGroups, ...dialogGroups];
