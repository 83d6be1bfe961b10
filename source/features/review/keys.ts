import {type Binding, defineGroup, defineListGroup, onSession} from '../../screen/keys/binding.js';
import {type Block, firstPosition, type Position, type Stop, walkBlocks} from '../../screen/reader/blocks.js';
import {numberLines, openDiff} from '../../screen/reader/diff.js';
import {
	comparePositions,
	findCursor,
	findStop,
	listRows,
	listVisible,
	measurePage,
	move,
	type Page,
	settleTop,
	stepLine,
} from '../../screen/reader/layout.js';
import {textField} from '../../screen/state/field.js';
import {
	browse,
	type Reader,
	type ReaderPrompt,
	type ScreenState,
	type StatePatch,
	say,
} from '../../screen/state/state.js';
import {newId} from '../../system/ids.js';
import {withoutColours} from '../../text/printable.js';
import {type Comment, keepPresent} from './comment.js';

const send = (session: string): StatePatch => ({
	mode: browse,
	...say('Sending…'),
	intent: {type: 'sendReview', session},
});

export const reviewKeys = defineListGroup('Review', [
	{
		name: 'diff',
		keys: ['D'],
		help: "Review this session's changes, committed or not",
		command: 'diff --committed',
		...onSession({act: ({id}) => ({intent: {type: 'diff', session: id}})}),
	},
	{
		name: 'sendReview',
		keys: ['S'],
		help: "Send it your comments, or else its pull request's failures and comments",
		...onSession({act: ({id}) => send(id)}),
	},
]);

type Diff = {reader: Reader; review: NonNullable<Reader['review']>; page: Page; visible: Position[]; cursor: Position};

function findDiff(state: ScreenState): Diff | undefined {
	const {mode: reader} = state;
	if (reader.kind !== 'reader' || !reader.review) return undefined;
	const page = measurePage(reader, state);
	const visible = listVisible(page, reader.top);
	return {reader, review: reader.review, page, visible, cursor: findCursor(reader, visible)};
}

/** Scrolls as little as keeps the cursor in sight, or so that it is at the top. */
function putCursor({reader, review, page, visible}: Diff, cursor: Position, isAtTop = false): Reader {
	const [first = firstPosition, last = firstPosition] = [visible[0], visible.at(-1)];
	const end = {...cursor, row: listRows(page, cursor).length - 1};
	const lowest = comparePositions(end, last) > 0 ? move(page, end, 1 - page.height) : first;
	const top = isAtTop || comparePositions(cursor, lowest) < 0 ? cursor : lowest;
	return {...reader, top: settleTop(page, top), review: {...review, cursor}};
}

const byLine = (direction: 1 | -1) => (diff: Diff) => ({
	mode: putCursor(diff, stepLine(diff.page, diff.cursor, direction)),
});

const findEdge = ({page}: Diff, direction: 1 | -1) =>
	direction < 0 ? firstPosition : stepLine(page, {...firstPosition, block: page.blocks.length}, -1);

const byStop = (stop: Stop, direction: 1 | -1) => (diff: Diff) => ({
	mode: putCursor(diff, findStop(diff.page, diff.cursor, stop, direction) ?? findEdge(diff, direction), true),
});

const findBlock = ({page, cursor}: Diff): Block | undefined => page.blocks.at(cursor.block);

function findPatchLine({page}: Diff, {block, line}: Position) {
	const patch = page.blocks.at(block)?.patch;
	return patch && {file: patch.file, index: patch.first + line};
}

const isCode = (line: string) => /^[-+ ]/.test(line);

/** A comment with no text, on the lines from the anchor to the cursor. Nothing, unless they are code of one hunk. */
function startComment(diff: Diff): Comment | undefined {
	const [from, to] = [diff.review.anchor ?? diff.cursor, diff.cursor]
		.sort(comparePositions)
		.map(each => findPatchLine(diff, each));
	if (!from || from.file !== to?.file) return undefined;
	const {path, lines} = from.file;
	const chosen = lines.slice(from.index, to.index + 1);
	if (!chosen.some(isCode) || chosen.slice(1).some(line => line.startsWith('@@'))) return undefined;
	const above = lines.slice(
		lines.findLastIndex((line, index) => index <= from.index && line.startsWith('@@')),
		from.index,
	);
	const below = lines.slice(to.index + 1);
	const hunkEnd = below.findIndex(line => line.startsWith('@@'));
	return {
		id: newId(),
		path,
		line: numberLines(from.file)[from.index]?.now ?? 1,
		quote: chosen.filter(isCode),
		above: keepPresent(above).slice(-3),
		below: keepPresent(hunkEnd < 0 ? below : below.slice(0, hunkEnd)).slice(0, 3),
		text: '',
	};
}

function openComment(diff: Diff): StatePatch {
	const comment = findBlock(diff)?.comment ?? startComment(diff);
	if (!comment) return {notice: {text: 'Go to a line of code first. A range stays within one hunk', isWhyNot: true}};
	// The prompt takes the last line of the panel.
	const shorter = {
		...diff,
		page: {...diff.page, height: diff.page.height - 1},
		visible: diff.visible.slice(0, diff.page.height - 1),
	};
	const field = textField('comment', 'Comment', '', comment.text);
	return {mode: {kind: 'reader-prompt', field, reader: putCursor(shorter, diff.cursor), comment}};
}

/** The same line of the same file, among blocks that a comment has cut in another way. */
function findAgain(before: Reader, after: Reader, {block, line}: Position): Position {
	for (const {index, block: old} of walkBlocks(before.blocks, block, -1)) {
		if (old.comment) continue;
		const wanted = (old.patch?.first ?? 0) + (index === block ? line : old.render().length - 1);
		for (const {index: found, block: each} of walkBlocks(after.blocks, after.blocks.length - 1, -1)) {
			const isSame = old.patch
				? each.patch?.file === old.patch.file && each.patch.first <= wanted
				: each.text === old.text && each.entry === old.entry;
			if (isSame) return {block: found, line: wanted - (each.patch?.first ?? 0), row: 0};
		}
	}
	return firstPosition;
}

/** The screen shows the comment at once. With no text, it is deleted. */
function saveComment(reader: Reader, comment: Comment, {now}: ScreenState): StatePatch {
	if (!reader.review) return {};
	const {session, changes, cursor} = reader.review;
	const others = changes.comments.filter(({id}) => id !== comment.id);
	const changed = {...changes, comments: comment.text ? [...others, comment] : others};
	const opened = openDiff(session, changed, now);
	const top = reader.top === 'end' ? reader.top : findAgain(reader, opened, reader.top);
	const review = {session, changes: changed, cursor: findAgain(reader, opened, cursor)};
	return {mode: {...opened, top, review}, intent: {type: 'saveComment', session, comment}};
}

function openFileMenu(diff: Diff): StatePatch {
	const {reader, page} = diff;
	const headings = [...walkBlocks(page.blocks, 0, 1)].filter(({block}) => block.stop === 'part');
	const items = headings.map(({index, block: {entry = 0}}) => ({
		label: withoutColours(reader.outline?.[entry] ?? ''),
		get patch() {
			return {mode: putCursor(diff, {...firstPosition, block: index}, true)};
		},
	}));
	return {mode: {kind: 'menu', title: 'Files', lines: [], items, index: findBlock(diff)?.entry ?? 0, back: reader}};
}

function switchScope({review: {session, changes}}: Diff): StatePatch {
	const {scope, scopes} = changes;
	return {intent: {type: 'diff', session, scope: scopes[(scopes.indexOf(scope) + 1) % scopes.length]}};
}

function markReviewed({reader, review}: Diff): StatePatch {
	const scopes = [...new Set([...review.changes.scopes, 'unreviewed' as const])];
	const mode = {...reader, review: {...review, changes: {...review.changes, scopes}}};
	return {mode, intent: {type: 'saveComment', session: review.session}};
}

const bindings: Binding<Diff>[] = [
	{keys: ['j', 'down'], help: 'Go down a line', act: byLine(1)},
	{keys: ['k', 'up'], help: 'Go up a line', act: byLine(-1)},
	{keys: ['c'], help: 'Comment on the line or the range, or change the comment', footer: 'comment', act: openComment},
	{
		keys: ['v'],
		help: 'Start a range of lines here, or drop it',
		footer: 'range',
		act: ({reader, review, cursor}) => ({
			mode: {...reader, review: {...review, cursor, anchor: review.anchor ? undefined : cursor}},
		}),
	},
	{
		keys: ['x'],
		help: 'Delete the comment',
		footer: 'delete',
		whyNot: diff => (findBlock(diff)?.comment ? undefined : 'Go to a comment first'),
		act(diff, state) {
			const comment = findBlock(diff)?.comment;
			return comment ? saveComment(putCursor(diff, diff.cursor), {...comment, text: ''}, state) : {};
		},
	},
	{
		keys: ['S'],
		help: 'Send the comments, and mark this as reviewed',
		footer: ({review}) => (review.changes.comments.length > 0 ? 'send' : ''),
		act: ({review}) => send(review.session),
	},
	{keys: ['r'], help: 'Mark this as reviewed', act: markReviewed},
	{
		keys: ['s'],
		help: 'Show the whole branch, what is not committed, or what is new since your review',
		footer: 'scope',
		act: switchScope,
	},
	{
		keys: ['f'],
		help: 'Choose a file',
		footer: 'files',
		whyNot: ({reader}) => (reader.outline?.length ? undefined : 'No file has changed'),
		act: openFileMenu,
	},
	{keys: [']', 'right', 'tab'], help: 'Go to the next file', footer: 'file', footerKeys: '[ ]', act: byStop('part', 1)},
	{keys: ['[', 'left', 'shift+tab'], help: 'Go to the file before', act: byStop('part', -1)},
	{keys: ['}'], help: 'Go to the next hunk', footer: 'hunk', footerKeys: '{ }', act: byStop('hunk', 1)},
	{keys: ['{'], help: 'Go to the hunk before', act: byStop('hunk', -1)},
	{keys: ['g', 'home'], help: 'Go to the start', act: diff => ({mode: putCursor(diff, firstPosition)})},
	{keys: ['G', 'end'], help: 'Go to the end', act: diff => ({mode: putCursor(diff, findEdge(diff, 1))})},
];

export const diffKeys = defineGroup<Diff>({title: 'In a diff', findTarget: findDiff, bindings});

export const commentKeys = defineGroup<ReaderPrompt & {comment: Comment}>({
	title: 'While typing a comment',
	findTarget: ({mode}) =>
		mode.kind === 'reader-prompt' && mode.comment ? {...mode, comment: mode.comment} : undefined,
	bindings: [
		{
			keys: ['enter'],
			help: 'Save it',
			footer: 'save',
			act: ({reader, comment, field}, state) => saveComment(reader, {...comment, text: field.value.trim()}, state),
		},
		{
			keys: ['escape', 'ctrl+c'],
			help: 'Cancel',
			footer: 'cancel',
			footerKeys: 'esc',
			act: ({reader}) => ({mode: reader}),
		},
	],
});
