// How a session's changes look in the reader: the lists of commits and files, then each file's hunks and comments.

import {type Comment, describePlace, findLastLine, keepPresent} from '../../features/review/comment.js';
import type {FileChange} from '../../git/diff.js';
import type {Output} from '../../operations.js';
import {printable} from '../../text/printable.js';
import {count} from '../../text/template.js';
import {age} from '../../text/time.js';
import {styleSpan, type Tone} from '../components/theme.js';
import type {Reader} from '../state/state.js';
import {type Block, firstPosition, lineBlock} from './blocks.js';

type Changes = Output<'readChanges'>;

const longestLine = 1000;
/** A long hunk is several blocks, so that coming to it renders only a little. */
const linesOfBlock = 200;

/** Past this many files, a new one that was not read is only in the list at the top. */
const mostUnread = 1000;

const paint = (text: string, tone: Tone) => styleSpan({text, tone});
const note = (text: string, tone: Tone = 'faint') => lineBlock(paint(printable(text), tone));
const blank = lineBlock('');

const statusWords: Record<string, string> = {
	A: 'new file',
	D: 'deleted',
	R: 'renamed',
	T: 'changed type',
	'?': 'new file, not added',
};

const omissions: Record<NonNullable<FileChange['omitted']>, string> = {
	binary: 'A binary file.',
	large: 'Too long to show here. `forkline diff --committed` prints it.',
	unread: 'Not shown: it is empty, binary, large, not a plain file, or one of very many new files.',
	'index-only': "Git's status lists it, but the file itself is as it was committed.",
};

const nameFile = ({from, path}: FileChange) => printable(from === null ? path : `${from} → ${path}`);

/** As wide for one file as for another, so that the names line up. */
function paintCounts({added, removed, omitted}: FileChange, digits: number): string {
	if (added === null) return paint((omitted === 'binary' ? 'bin' : '').padEnd(2 * digits + 3), 'faint');
	return `${paint(`+${added}`.padEnd(digits + 1), 'good')} ${paint(`-${removed}`.padEnd(digits + 1), 'bad')}`;
}

function listFiles(files: FileChange[]): string[] {
	const largest = files.reduce((most, {added, removed}) => Math.max(most, added ?? 0, removed ?? 0), 0);
	return files.map(file => `${file.status} ${paintCounts(file, String(largest).length)} ${nameFile(file)}`);
}

function describeTotals(files: FileChange[]): string {
	const add = (side: 'added' | 'removed') => files.reduce((sum, file) => sum + (file[side] ?? 0), 0);
	return `+${add('added')} -${add('removed')}`;
}

const signTones: Record<string, Tone> = {'+': 'good', '-': 'bad', '@': 'busy', '\\': 'faint'};

function renderPatchLine(line: string): string {
	const cut = line.length > longestLine ? `${line.slice(0, longestLine)}…` : line.replace(/\r$/, '');
	return paint(printable(cut.replaceAll('\t', '    ')), signTones[line.charAt(0)] ?? 'plain');
}

const numbered = new WeakMap<FileChange, {old: number; now: number}[]>();

/** For each line of a patch, its number in the old file and in the present one; where it is not there, that of the next. */
export function numberLines(file: FileChange) {
	let [old, now] = [0, 0];
	const numbers =
		numbered.get(file) ??
		file.lines.map(line => {
			const hunk = line.startsWith('@@') && /^@@ -(\d+)\S* \+(\d+)/.exec(line);
			if (hunk) [old, now] = [Number(hunk[1]), Number(hunk[2])];
			return {old: /^[- ]/.test(line) ? old++ : old, now: /^[+ ]/.test(line) ? now++ : now};
		});
	numbered.set(file, numbers);
	return numbers;
}

function patchBlock(file: FileChange, first: number, end: number): Block {
	const lines = file.lines.slice(first, end);
	function render(): string[] {
		const numbers = numberLines(file);
		const digits = String(Math.max(...Object.values(numbers.at(-1) ?? {}))).length;
		return lines.map((line, index) => {
			const number = /^[-+ ]/.test(line) ? numbers[first + index]?.[line.startsWith('-') ? 'old' : 'now'] : undefined;
			return `${paint(String(number ?? '').padStart(digits), 'faint')} ${renderPatchLine(line)}`;
		});
	}
	return {text: lines.join('\n'), render, patch: {file, first}, stop: lines[0]?.startsWith('@@') ? 'hunk' : undefined};
}

const commentBlock = (comment: Comment, isAtItsCode: boolean): Block =>
	lineBlock(paint(printable(isAtItsCode ? comment.text : `${describePlace(comment)}: ${comment.text}`), 'attention'), {
		comment,
		gutter: paint('│ ', 'attention'),
	});

/** The index of the line of the patch that a comment stands under; -1 if the patch does not show its code. */
function findCommented(file: FileChange, comment: Comment): number {
	const numbers = numberLines(file);
	const last = comment.quote.at(-1) ?? '';
	const isRemoved = last.startsWith('-') && !comment.isOutdated;
	const line = isRemoved ? comment.line + keepPresent(comment.quote).length : findLastLine(comment);
	return file.lines.findLastIndex(
		(text, index) => numbers[index]?.now === line && (isRemoved ? text === last : /^[+ ]/.test(text)),
	);
}

function hunkBlocks(file: FileChange, comments: Comment[]): Block[] {
	const places = comments.map(comment => findCommented(file, comment));
	const listAt = (index: number) =>
		comments
			.filter((_, each) => places[each] === index)
			.map(each => commentBlock(each, index >= 0 && !each.isOutdated));
	const blocks = listAt(-1);
	let first = 0;
	for (const index of file.lines.keys()) {
		const next = file.lines[index + 1] ?? '@@';
		if (!next.startsWith('@@') && index + 1 - first < linesOfBlock && !places.includes(index)) continue;
		blocks.push(patchBlock(file, first, index + 1), ...listAt(index));
		first = index + 1;
	}
	return blocks;
}

function fileBlocks(file: FileChange, comments: Comment[]): Block[] {
	const facts = [statusWords[file.status], file.modes && `mode ${file.modes.join(' → ')}`].filter(Boolean);
	const heading = `${paint(nameFile(file), 'strong')}  ${paint(facts.join(' · '), 'faint')}`;
	const omission = file.omitted ? [note(omissions[file.omitted])] : [];
	return [lineBlock(heading, {stop: 'part'}), ...omission, ...hunkBlocks(file, comments), blank];
}

const indented = (line: string) => lineBlock(line, {gutter: '  '});

/** A folder that is not ignored yet may hold a hundred thousand files, so a block has many. */
function listBlocks(files: FileChange[]): Block[] {
	return Array.from({length: Math.ceil(files.length / linesOfBlock)}, (_, index) => {
		const some = files.slice(index * linesOfBlock, (index + 1) * linesOfBlock);
		return {text: some.map(nameFile).join('\n'), render: () => listFiles(some), gutter: '  '};
	});
}

function listCommits({branch}: Changes, now: number): Block[] {
	const {commits = [], commitCount = 0} = branch ?? {};
	const log = commits.map(
		({id, at, subject}) => `${paint(`${id} ${age(at, now).padStart(3)}`, 'faint')} ${printable(subject)}`,
	);
	if (commitCount > commits.length)
		log.push(paint(`and ${count(commitCount - commits.length, 'older commit')}`, 'faint'));
	return log.map(indented);
}

function summarise({scope, branch, dirty, files}: Changes): string {
	const dirtyFiles = count(dirty, 'dirty file');
	const heading = {
		branch: `Since ${branch?.base}: ${count(branch?.commitCount ?? 0, 'commit')}${dirty > 0 ? ` and ${dirtyFiles}` : ''}`,
		uncommitted: `Not committed: ${dirtyFiles}`,
		unreviewed: `Since your last review: ${count(files.length, 'file')}`,
	};
	return `${heading[scope]}, ${describeTotals(files)}`;
}

export function openDiff(session: string, changes: Changes, now: number): Reader {
	const {comments} = changes;
	const files = changes.files.filter(({omitted}, index) => omitted !== 'unread' || index < mostUnread);
	const bodies = files.flatMap((file, entry) => {
		const label = `${printable(file.path)} · ${entry + 1}/${files.length}`;
		const own = comments.filter(({path}) => path === file.path);
		return fileBlocks(file, own).map(block => ({...block, label, entry}));
	});
	const elsewhere = comments.filter(({path}) => !files.some(file => file.path === path));
	const top = [note(summarise(changes), 'strong'), ...listCommits(changes, now), ...listBlocks(changes.files)];
	return {
		kind: 'reader',
		title: `Changes of ${changes.name}${comments.length > 0 ? ` · ${count(comments.length, 'comment')}` : ''}`,
		blocks: [...top, ...elsewhere.map(each => commentBlock(each, false)), blank, ...bodies],
		outline: listFiles(files),
		review: {session, changes, cursor: firstPosition},
		top: firstPosition,
	};
}
