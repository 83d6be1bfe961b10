// Each function here returns the patch that opens a dialog.
import {explain} from '../../errors.js';
import type {Intent} from './intent.js';
import type {MenuItem, Notice, StatePatch} from './state.js';

export const openMenu = (title: string, lines: string[], items: MenuItem[], index = 0): StatePatch => ({
	mode: {kind: 'menu', title, lines, items, index},
});

export const menuItem = (label: string, intent: Intent): MenuItem => ({label, patch: {intent}});

type Question = {title: string; lines: string[]; yes: string; intent: Intent; startOnYes?: boolean};

export function askQuestion({title, lines, yes, intent, startOnYes}: Question): StatePatch {
	const items = [
		{label: yes, key: 'y', patch: {intent}},
		{label: 'No', key: 'n', patch: {}},
	];
	return openMenu(title, lines, items, startOnYes ? 0 : 1);
}

export function failureNotice(error: unknown): Notice {
	const {message, advice} = explain(error);
	return {text: message, hint: advice, failed: true};
}
