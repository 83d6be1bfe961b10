// A key was meant for the row that the user saw, and that row may have changed before the key arrived.

import type {Intent} from './intent.js';
import {type ScreenState, selectedRow} from './state.js';

/** Whether the cursor is now on another thing, or on a session that has ended or come back. */
export function hasRowChanged(before: ScreenState, after: ScreenState): boolean {
	const seen = selectedRow(before);
	const now = selectedRow(after);
	if (!seen || before.view !== after.view) return false;
	// A handoff's row gives way to its receiver's, which is the same work.
	if (now?.id !== seen.id) return now?.handoff?.id !== seen.id;
	return (seen.session?.status === 'ended') !== (now.session?.status === 'ended');
}

/** Intents that change the selected row, or send keys to it. */
const onRow: Intent['type'][] = ['attach', 'stop', 'resume', 'hide', 'archive', 'cancel', 'withdraw', 'open', 'retry'];

export const actsOnRow = (intent: Intent | undefined) => intent !== undefined && onRow.includes(intent.type);

/** Nobody reads a change and acts on it within this many milliseconds. */
export const reactionTime = 400;

export const rowChangedNotice = {text: 'The row under the cursor changed, so nothing was done', isWhyNot: true};
