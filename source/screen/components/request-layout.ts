// Lays a request out in rows. Nothing is cut off, and no space is dropped.
import type {RequestLine} from '../../features/requests/read.js';
import {describeOption, describeQuestion, lineMarks, warnOfHidden} from '../../features/requests/text.js';
import {reveal} from '../../text/printable.js';
import {graphemes, textWidth} from '../../text/width.js';
import {currentQuestion, listChoices} from '../state/request.js';
import type {RequestDialog, ScreenState} from '../state/state.js';

type PageLine = {kind: RequestLine['kind'] | 'choice' | 'warning'; text: string; choice?: number};

/** `end` counts the page's characters up to the end of the row, so it means the same at any width. */
export type RequestRow = PageLine & {mark: string; isFirst: boolean; end: number};

/** Breaks after a space where there is one in the row's second half. */
function breakLine(text: string, columns: number): string[] {
	if (textWidth(text) <= columns) return [text];
	const rows: string[] = [];
	let row = '';
	let used = 0;
	for (const grapheme of graphemes(text)) {
		if (used + textWidth(grapheme) > columns) {
			const afterSpace = row.lastIndexOf(' ') + 1;
			const cut = afterSpace > row.length / 2 ? afterSpace : row.length;
			rows.push(row.slice(0, cut));
			row = row.slice(cut);
			used = textWidth(row);
		}
		row += grapheme;
		used += textWidth(grapheme);
	}
	return [...rows, row];
}

function listPageLines(dialog: RequestDialog): PageLine[] {
	const {request, earlier} = dialog;
	const question = currentQuestion(dialog);
	const asked = question ? describeQuestion(question, earlier.length, request.questions?.length ?? 1) : [];
	const choices = listChoices(dialog).flatMap(({label}, choice): PageLine[] => {
		const option = question?.options[choice];
		const details = option ? describeOption(option) : [];
		return [{kind: 'choice', text: label, choice}, ...details.map(line => ({...line, choice}))];
	});
	const body = [...request.lines, ...asked];
	const warning = warnOfHidden([...body, ...choices].map(({text}) => text));
	const warnings: PageLine[] = warning ? [{kind: 'warning', text: warning}] : [];
	return [...body, ...warnings, {kind: 'note', text: ''}, ...choices];
}

/** A choice's rows leave room for the cursor, its number and its box. */
function chooseMark({kind, choice}: PageLine, hasBoxes: boolean): string {
	const indent = choice === undefined ? '' : ' '.repeat(hasBoxes ? 9 : 5);
	return kind === 'choice' || kind === 'warning' ? indent : indent + lineMarks[kind];
}

function layOut(dialog: RequestDialog, columns: number): RequestRow[] {
	const hasBoxes = currentQuestion(dialog)?.multiSelect === true;
	const rows: RequestRow[] = [];
	let end = 0;
	for (const line of listPageLines(dialog)) {
		const mark = chooseMark(line, hasBoxes);
		// The line break counts too, so that an empty line has a place of its own.
		end++;
		for (const [index, text] of breakLine(reveal(line.text), Math.max(2, columns - mark.length)).entries()) {
			end += text.length;
			rows.push({...line, text, mark, isFirst: index === 0, end});
		}
	}
	return rows;
}

const laidOut = new WeakMap<RequestDialog['request'], {key: string; rows: RequestRow[]}>();

export function listRequestRows(dialog: RequestDialog, columns: number): RequestRow[] {
	const key = `${dialog.earlier.length} ${columns}`;
	const known = laidOut.get(dialog.request);
	if (known?.key === key) return known.rows;
	const rows = layOut(dialog, columns);
	laidOut.set(dialog.request, {key, rows});
	return rows;
}

/** The part of a request that a panel of this size shows. It never starts beyond what has been on screen. */
export function measureRequestPage(dialog: RequestDialog, width: number, panelHeight: number) {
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
	measureRequestPage(dialog, size.columns, dialog.panelHeight);
