import type {RequestDialog} from '../state/request.js';
import type {ScreenState} from '../state/state.js';
import {listRequestRows} from './request-rows.js';

/** The part of a request that a panel of this size shows. It never starts beyond what has been on screen. */
export function measurePage(dialog: RequestDialog, width: number, panelHeight: number) {
	const rows = listRequestRows(dialog, width - 4);
	// The panel's last line says what comes next.
	const height = Math.max(0, panelHeight - 1);
	const firstUnseen = rows.findIndex(({end}) => end > dialog.seen);
	const unseen = firstUnseen < 0 ? 0 : rows.length - firstUnseen;
	const lowestTop = Math.max(0, Math.min(rows.length - height, rows.length - unseen));
	const top = Math.min(dialog.top, lowestTop);
	const shown = rows.slice(top, top + height);
	return {rows, height, top, lowestTop, shown, below: rows.length - top - shown.length, isAllSeen: unseen === 0};
}

/** The page as the last frame had it. */
export const findPage = (dialog: RequestDialog, {size}: ScreenState) =>
	measurePage(dialog, size.columns, dialog.panelHeight);
