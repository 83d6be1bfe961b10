import {join} from 'node:path';
import type {Draft} from 'immer';
import * as z from 'zod/mini';
import {defineLog, type FactOf, type Stamped} from '../store/log.js';
import {createStore, exclusively, openedRoots, type Project} from '../store/project.js';
import {idSchema} from '../system/ids.js';
import {addReceiver, applyHandoffFact, type HandoffFact, type Handoffs, handoffFacts} from './handoffs/handoff.js';
import type {Receiving} from './handoffs/remote.js';
import {type SessionFact, sessionFacts} from './sessions/facts.js';
import {applySessionFact, recoveredName, type Session, type Sessions} from './sessions/session.js';

type Folded = Sessions & Handoffs;

const screenful = 200;

/** What the screen's first frame needs of a large journal: the newest sessions and all that run, with their sources and handoffs. */
function recentPart<State extends Folded>(state: State): State {
	const {sessions, runs, handoffs} = state;
	const wanted = new Set([...Object.keys(sessions).slice(-screenful), ...Object.values(runs)]);
	// A set's loop also visits what is added to it, so this reaches every ancestor.
	for (const id of wanted) {
		const source = sessions[id]?.source;
		if (source) wanted.add(source.session);
	}
	const received = new Set([
		...Object.keys(handoffs).slice(-screenful),
		...[...wanted].map(id => sessions[id]?.handoff),
	]);
	const only = <Item>(items: Readonly<Record<string, Item>>, ids: ReadonlySet<unknown>) =>
		Object.fromEntries(Object.entries(items).filter(([id]) => ids.has(id)));
	return {...state, sessions: only(sessions, wanted), handoffs: only(handoffs, received)};
}

const fewestToShow = 40;

/** A session that was created before the end that was folded has only a made-up name there, and is left out. */
function createdAtTheEnd<State extends Folded>(state: State): State | undefined {
	const named = Object.entries(state.sessions).filter(([id, {name}]) => name !== recoveredName(id));
	return named.length < fewestToShow ? undefined : {...state, sessions: Object.fromEntries(named)};
}

const projectFacts = {
	'project.moved': () => ({from: z.string(), to: z.string()}),
	/** The name is the last text to be erased, so while it is there the erasing is not complete. */
	'session.forgotten': () => ({session: idSchema, name: z.string(), conversations: z.array(z.string())}),
};

/** What is left of a forgotten session: its place on a line of work, and the conversations never to be taken in again. */
type Forgotten = Session & {readonly forgottenConversations: readonly string[]};

export type Fact = SessionFact | HandoffFact | FactOf<typeof projectFacts>;
export type Journal = Sessions & Handoffs & {readonly forgotten: Readonly<Record<string, Forgotten>>};

export const emptyJournal = (): Journal => ({sessions: {}, runs: {}, handoffs: {}, forgotten: {}});

const isHandoffFact = (fact: Stamped<Fact>): fact is Stamped<HandoffFact> => fact.type.startsWith('handoff.');

/** A session that fetched a note is its receiver from then on, and a fork of its saver if it was a root. */
function joinReceiver({sessions, handoffs}: Draft<Journal>, handoff: string, id: string): void {
	const session = sessions[id];
	const sourceId = handoffs[handoff]?.source;
	if (!session || !handoffs[handoff] || id === sourceId) return;
	const source = sourceId === undefined ? undefined : sessions[sourceId];
	session.handoff ??= handoff;
	if (source && source.createdAt < session.createdAt) session.source ??= {session: source.id, via: 'handoff'};
}

function addOpenedReceiver({sessions, handoffs}: Draft<Journal>, handoff: string, id: string): void {
	addReceiver(handoffs[handoff], id);
	const session: Draft<Receiving> | undefined = sessions[id];
	const origin = handoffs[handoff]?.origin;
	if (session && origin) session.origin = {machine: origin.machine, source: origin.source};
}

function movePaths({sessions, handoffs}: Draft<Journal>, from: string, to: string): void {
	const moved = (path: string) => (`${path}/`.startsWith(`${from}/`) ? to + path.slice(from.length) : path);
	for (const session of Object.values(sessions)) session.cwd = moved(session.cwd);
	for (const handoff of Object.values(handoffs))
		Object.assign(handoff, {cwd: moved(handoff.cwd), path: moved(handoff.path)});
}

function forget(journal: Draft<Journal>, fact: Stamped<Extract<Fact, {type: 'session.forgotten'}>>): void {
	const {session: id, name, conversations: forgottenConversations, at} = fact;
	const {source, handoff, createdAt = at, run} = journal.sessions[id] ?? journal.forgotten[id] ?? {};
	const empty = {cwd: '', args: [], conversations: [], changedAt: at};
	journal.forgotten[id] = {...empty, id, name, source, handoff, createdAt, forgottenConversations};
	delete journal.sessions[id];
	if (run) delete journal.runs[run.id];
	for (const each of Object.values(journal.handoffs)) if (each.source === id) each.pruned = true;
}

export function applyFact(journal: Draft<Journal>, fact: Stamped<Fact>): void {
	if (fact.type === 'project.moved') {
		movePaths(journal, fact.from, fact.to);
		return;
	}
	if (fact.type === 'session.forgotten') {
		forget(journal, fact);
		return;
	}
	if (isHandoffFact(fact)) {
		applyHandoffFact(journal, fact);
		if (fact.type === 'handoff.delivered') joinReceiver(journal, fact.handoff, fact.session);
		return;
	}
	applySessionFact(journal, fact);
	if (fact.type === 'session.created' && fact.handoff) addOpenedReceiver(journal, fact.handoff, fact.session);
}

export const journalLog = defineLog<Fact, Journal>({
	facts: {...sessionFacts, ...handoffFacts, ...projectFacts},
	empty: emptyJournal,
	apply: applyFact,
	recent: recentPart,
	ending: createdAtTheEnd,
});

/** The conversations that are not to be taken in as past sessions. */
export const knownConversations = ({sessions, forgotten}: Journal) =>
	new Set([
		...Object.values(sessions).flatMap(({conversations}) => conversations.map(({id}) => id)),
		...Object.values(forgotten).flatMap(({forgottenConversations}) => forgottenConversations),
	]);

export const journalPath = (project: Project) => join(project.store, 'journal.jsonl');

/** The journal as it is now. The result never changes: to see a later record, read again. */
export function readJournal(project: Project) {
	openedRoots.add(project.root);
	return journalLog.read(journalPath(project)).state;
}

export function record(project: Project, ...facts: Fact[]): void {
	if (facts.length === 0) return;
	createStore(project);
	journalLog.append(journalPath(project), facts);
}

/** For a step that decides what to record from what is recorded. */
export function changeJournal<T>(project: Project, step: (journal: Journal) => T | Promise<T>): Promise<T> {
	// Read first, so that a newer store is refused before the lock touches it.
	readJournal(project);
	return exclusively(project, 'journal', () => step(readJournal(project)));
}
