// How a session's changes look in the reader: the lists of files and commits, then each file's hunks.

import type {FileChange} from '../../git/diff.js';
import {qualify, splitMachine} from '../../model/address.js';
import type {Output} from '../../operations.js';
import {printable} from '../../text/printable.js';
import {count} from '../../text/template.js';
import {age} from '../../text/time.js';
import {styleSpan, type Tone} from '../components/theme.js';
import type {ProjectApi} from '../project/api.js';
import type {IntentNamed} from '../state/intent.js';
import {type Reader, type StatePatch, say} from '../state/state.js';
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

function hunkBlocks({lines}: FileChange): Block[] {
	const runs: string[][] = [];
	for (const line of lines) {
		const last = runs.at(-1);
		if (last && last.length < linesOfBlock && !line.startsWith('@@')) last.push(line);
		else runs.push([line]);
	}
	return runs.map(run => ({
		text: run.join('\n'),
		render: () => run.map(renderPatchLine),
		stop: run[0]?.startsWith('@@') ? 'hunk' : undefined,
	}));
}

function fileBlocks(file: FileChange, where: string): Block[] {
	const facts = [statusWords[file.status], file.modes && `mode ${file.modes.join(' → ')}`, where].filter(Boolean);
	const heading = `${paint(nameFile(file), 'strong')}  ${paint(facts.join(' · '), 'faint')}`;
	const body = file.omitted ? [note(omissions[file.omitted])] : hunkBlocks(file);
	return [lineBlock(heading, {stop: 'part'}), ...body, blank];
}

const indented = (line: string) => lineBlock(line, {gutter: '  '});

/** A folder that is not ignored yet may hold a hundred thousand files, so a block has many. */
function listBlocks(files: FileChange[]): Block[] {
	return Array.from({length: Math.ceil(files.length / linesOfBlock)}, (_, index) => {
		const some = files.slice(index * linesOfBlock, (index + 1) * linesOfBlock);
		return {text: some.map(nameFile).join('\n'), render: () => listFiles(some), gutter: '  '};
	});
}

function summariseUncommitted({dirty, uncommitted}: Changes): Block[] {
	if (uncommitted.length === 0) return [];
	const heading = `Not committed: ${count(dirty, 'dirty file')}, ${describeTotals(uncommitted)}`;
	return [note(heading, 'strong'), ...listBlocks(uncommitted), blank];
}

function summariseBranch({branch}: Changes, now: number): Block[] {
	if (!branch) return [];
	const {base, commits, commitCount, files} = branch;
	const amounts = [count(commitCount, 'commit'), count(files.length, 'file'), describeTotals(files)];
	const log = commits.map(
		({id, at, subject}) => `${paint(`${id} ${age(at, now).padStart(3)}`, 'faint')} ${printable(subject)}`,
	);
	if (commitCount > commits.length)
		log.push(paint(`and ${count(commitCount - commits.length, 'older commit')}`, 'faint'));
	return [
		note(`Committed since ${base}: ${amounts.join(', ')}`, 'strong'),
		...log.map(indented),
		...listBlocks(files),
		blank,
	];
}

export function openDiff(changes: Changes, now: number): Reader {
	const committed = changes.branch?.files ?? [];
	const uncommitted = changes.uncommitted.filter(({omitted}, index) => omitted !== 'unread' || index < mostUnread);
	const files = [...uncommitted, ...committed];
	const bodies = files.flatMap((file, entry) => {
		const where = entry < uncommitted.length ? 'not committed' : 'committed';
		const label = `${printable(file.path)} · ${entry + 1}/${files.length}`;
		return fileBlocks(file, where).map(block => ({...block, label, entry}));
	});
	return {
		kind: 'reader',
		title: `Changes of ${changes.name}`,
		blocks: [...summariseUncommitted(changes), ...summariseBranch(changes, now), ...bodies],
		outline: listFiles(files),
		top: firstPosition,
	};
}

/** Shows a session's changes, and gives the detail pane the count of dirty files that was seen with them. */
export async function showDiff(api: ProjectApi, {session}: IntentNamed<'diff'>): Promise<StatePatch> {
	const [changes, screen, lastReply] = await Promise.all([
		api.call('readChanges', {session}),
		api.call('captureScreen', {session}).catch(() => null),
		api.call('readLastReply', {session}).catch(() => null),
	]);
	const preview = {session, screen, lastReply, dirty: changes.dirty};
	if (changes.uncommitted.length === 0 && !changes.branch) return {preview, ...say('No changes')};
	return {
		preview,
		mode: openDiff({...changes, name: qualify(splitMachine(session).machine, changes.name)}, Date.now()),
	};
}
