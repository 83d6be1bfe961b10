// Takes a session's text out of every file that Forkline keeps.
import {readdirSync, renameSync, truncateSync} from 'node:fs';
import {basename, dirname, join} from 'node:path';
import {readEntryFile, startEntryFile} from '../../documents/conversation/entry-file.js';
import {copyPath, keptGenerations, removeStoredFiles} from '../../documents/generations.js';
import {keptHandoffs} from '../../model/find.js';
import {conversationPath, handoffsFolder, wordsPath} from '../../model/handoffs/folder.js';
import type {Handoff} from '../../model/handoffs/handoff.js';
import {journalLog, readJournal} from '../../model/journal.js';
import {requestsFolder} from '../../model/requests/request.js';
import {runFile} from '../../model/sessions/run-status.js';
import {dropFlags} from '../../store/hidden-flags.js';
import {type Piece, rewriteLog} from '../../store/log-repair.js';
import {allProjects, type Project} from '../../store/project.js';
import {attempt, listFolder, readRange, readText, remove, tryStat} from '../../system/files.js';
import {stateHome} from '../../system/home.js';
import {readLines} from '../../system/json-lines.js';

/** A session, with the ids of its conversations, and the handoffs that were written from it. */
export type Erased = {id: string; conversations: readonly string[]; handoffs: readonly Handoff[]};

/** Links are not followed, since a repository can ship them. */
const listFiles = (folder: string) =>
	(attempt(() => readdirSync(folder, {withFileTypes: true})) ?? []).flatMap((entry): string[] => {
		const path = join(folder, entry.name);
		if (entry.isDirectory()) return listFiles(path);
		return entry.isFile() ? [path] : [];
	});

function holdsAny(path: string, texts: readonly string[]): boolean {
	for (const {text} of readLines(path, 0, Number.POSITIVE_INFINITY)) {
		if (texts.some(each => text?.includes(each))) return true;
	}
	return false;
}

/** Whether a handoff's stored words have any from a session. */
export function quotesSession(project: Project, handoff: Handoff, id: string): boolean {
	const words = keptGenerations(project, handoff).map(each => wordsPath(copyPath(project, handoff, each)));
	return words.some(path => tryStat(path) && holdsAny(path, [` · ${id} `]));
}

/** Takes the session's entries, and the goals and notes of its handoffs, out of a stored conversation or file of words. */
function eraseEntries(path: string, {id, handoffs}: Erased): void {
	const notes = handoffs.flatMap(({goal, notes}) => [goal, notes]).flatMap(text => text || []);
	const marks = [` · ${id} `, ...notes.map(text => `> ${text.split('\n')[0]}`)];
	if (!holdsAny(path, marks)) return;
	const title = /^# (.*)/m.exec(readRange(path, 0, 200).toString())?.[1] ?? '';
	const rest = `${path}.rest`;
	const add = startEntryFile(rest, title);
	for (const entry of readEntryFile(path)) {
		const isNote = entry.turn === 0 && notes.includes(entry.text);
		if (entry.session.id !== id && !isNote) add([entry]);
	}
	renameSync(rest, path);
}

const isEntryFile = (path: string) =>
	[wordsPath(path), conversationPath(path)].includes(path) ||
	(basename(dirname(path)) === 'earlier' && path.endsWith('.md'));

/** The strings that other sessions rely on: a process goes on after `/clear`, with its account and model. */
const keptFields = [
	'conversations',
	'account',
	'address',
	'process',
	'launcher',
	'left',
	'model',
	'permissionMode',
	'effort',
];

/** Empties each string of a record that its schema lets be empty. That leaves ids and fixed words, and no free text. */
function emptyTexts(record: NonNullable<Piece['record']>, within: object = record): void {
	for (const [field, value] of Object.entries(within)) {
		if (keptFields.includes(field)) continue;
		if (typeof value === 'object' && value !== null) emptyTexts(record, value);
		if (typeof value !== 'string') continue;
		Object.assign(within, {[field]: ''});
		if (!journalLog.isFact(record)) Object.assign(within, {[field]: value});
	}
}

/** A damaged record that has lost its start may be anyone's. */
const isErasedDamage = (text: string, ids: readonly string[]) =>
	!text.startsWith('{"v":') || ids.some(id => text.includes(id));

/** The records stay, without their text, since other sessions and handoffs refer to them. */
function eraseInJournal(path: string, ids: readonly string[]): void {
	rewriteLog(path, ({text, record}) => {
		if (!record) return isErasedDamage(text, ids) ? '' : undefined;
		const isOthersSession = record.type.startsWith('session.') && !ids.includes(String(record.session));
		if (isOthersSession || !ids.some(id => id === record.session || id === record.handoff)) return undefined;
		if (!journalLog.isFact(record)) return '';
		emptyTexts(record);
		return JSON.stringify(record);
	});
}

/** Blanks all records of each message or answer that names the session. A first record goes first, which takes it out of view. */
function eraseInLog(path: string, id: string): void {
	const names = (text: string) => text.includes(`"to":"${id}"`) || text.includes(`"session":"${id}"`);
	const lines = readText(path)?.split('\n').filter(names) ?? [];
	const items = new Set(lines.map(line => /"(?:message|request)":"(\w+)"/.exec(line)?.[1]).filter(Boolean));
	rewriteLog(path, ({text, record}) => {
		if (!record) return isErasedDamage(text, [id]) ? '' : undefined;
		return items.has(String(record.message ?? record.request)) ? '' : undefined;
	});
}

/** The journal's lines about the session and its handoffs. */
function readRecords(project: Project, {id, handoffs}: Erased): string[] {
	const marks = [`"session":"${id}"`, ...handoffs.map(handoff => `"handoff":"${handoff.id}"`)];
	const lines = readText(join(project.store, 'journal.jsonl'))?.split('\n') ?? [];
	return lines.filter(line => marks.some(mark => line.includes(mark)));
}

/** The runs that held the session. */
const listRuns = (id: string, records: readonly string[]) =>
	records.filter(line => line.includes(`"session":"${id}"`)).flatMap(line => /"run":"(\w+)"/.exec(line)?.[1] ?? []);

/**
 * A run goes on after `/clear`, and still has the last step, dialog and line of the session that it left. Each is
 * written again if it is needed. They are emptied in place, since the agent watches one of them.
 */
function eraseInRun(store: string, run: string): void {
	for (const path of ['step', 'screen', 'order'].map(kind => runFile(store, run, kind)))
		if (tryStat(path)) truncateSync(path);
}

/** What a killed writer or scribe has left, if it is of the session. */
function eraseLeftovers(folder: string, marks: readonly string[]): void {
	for (const left of listFolder(folder).map(name => join(folder, name))) {
		if (listFiles(left).some(path => attempt(() => holdsAny(path, marks)))) remove(left);
	}
}

/** Erases in a store, or in a backup of one. */
function eraseInStore(store: string, erased: Erased, runs: readonly string[]): void {
	const ids = [erased.id, ...erased.handoffs.map(({id}) => id)];
	// Each folder of a store names its files after the session, handoff or run that they are of.
	const folders = listFolder(store).flatMap(name => (name === 'locks' || name === 'work' ? [] : join(store, name)));
	const isNamed = (name: string) => [...ids, ...runs].includes(name.split('.').find(Boolean) ?? '');
	for (const folder of [...folders, requestsFolder(store)])
		for (const name of listFolder(folder).filter(isNamed)) remove(join(folder, name));
	eraseLeftovers(join(store, 'staging'), [` · ${erased.id} `]);
	const stored = listFiles(join(store, 'generations'));
	for (const path of stored.filter(isEntryFile)) eraseEntries(path, erased);
	// An index may be of an earlier state of its file.
	const caches = stored.filter(path => /\.(index|sessions|rest|tmp)$/.test(path));
	for (const path of caches) remove(path);
	// Each computer's list of running processes has the session's title. A store may still hold one called `census`.
	// What was prepared for a later session's compaction has its words, and is made again if it is needed.
	const copies = listFolder(join(store, 'live')).filter(name => /^(running|census)[-.]|\.restore$/.test(name));
	for (const name of copies) remove(join(store, 'live', name));
	// A snapshot that a killed writer left half made has a name of its own.
	for (const name of listFolder(store).filter(each => /\.snapshot\..*\.tmp$/.test(each))) remove(join(store, name));
	for (const log of ['messages.jsonl', 'outbox.jsonl', 'answers.jsonl'].map(name => join(store, name)))
		if (tryStat(log)) eraseInLog(log, erased.id);
	if (tryStat(join(store, 'journal.jsonl'))) eraseInJournal(join(store, 'journal.jsonl'), ids);
}

/** The project's own journal comes last, since it says where the rest is. Call it under the journal's lock. */
export function erase(project: Project, erased: Erased): void {
	const {id, conversations, handoffs} = erased;
	const records = readRecords(project, erased);
	const held = listRuns(id, records);
	const runs = held.filter(run => !readJournal(project).runs[run]);
	for (const run of held) eraseInRun(project.store, run);
	// The folder of one that was pruned may be another handoff's by now.
	const taken = new Set(
		Object.values(readJournal(project).handoffs).flatMap(each => (each.stored && !each.pruned ? each.path : [])),
	);
	for (const handoff of handoffs)
		if (handoff.stored && handoff.path && !taken.has(handoff.path)) removeStoredFiles(project, handoff);
	for (const path of listFiles(handoffsFolder(project)).filter(isEntryFile)) eraseEntries(path, erased);
	eraseLeftovers(join(stateHome(), 'scribes'), conversations);
	remove(join(stateHome(), 'notices.json'));
	const {sessions} = readJournal(project);
	const trips = listFiles(join(project.store, 'trips')).flatMap(path => readText(path) ?? []);
	const flags = [...Object.values(sessions), ...keptHandoffs(readJournal(project)).map(({plan}) => plan)];
	dropFlags(project, records, [...flags.flatMap(({args = []}) => args), ...trips]);

	const logs = listFiles(join(stateHome(), 'backups')).filter(path => /\/(journal|messages)\.jsonl$/.test(path));
	const others = [...new Set(logs.map(dirname)), ...allProjects().map(({store}) => store)];
	const isConcerned = (store: string) =>
		listFolder(store).some(name => name.endsWith('.jsonl') && holdsAny(join(store, name), [`"${id}"`]));
	const own = tryStat(project.store)?.ino;
	for (const store of others) if (tryStat(store)?.ino !== own && isConcerned(store)) eraseInStore(store, erased, runs);
	eraseInStore(project.store, erased, runs);
}
