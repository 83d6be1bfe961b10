import {join} from 'node:path';
import * as z from 'zod/mini';
import {byType, defineLog, type Stamped} from '../store/log.js';
import {createStore, exclusively, type Project} from '../store/project.js';
import {type HandoffFact, handoffFacts} from './handoffs/facts.js';
import {addReceiver, applyHandoffFact, type Handoffs} from './handoffs/handoff.js';
import {type SessionFact, sessionFacts} from './sessions/facts.js';
import {applySessionFact, recoveredName, type Sessions} from './sessions/session.js';

const movedSchema = z.object({type: z.literal('project.moved'), from: z.string(), to: z.string()});

export type Fact = SessionFact | HandoffFact | z.infer<typeof movedSchema>;
export type Journal = Sessions & Handoffs;

export const emptyJournal = (): Journal => ({sessions: {}, runs: {}, handoffs: {}});

const isHandoffFact = (fact: Stamped<Fact>): fact is Stamped<HandoffFact> => fact.type.startsWith('handoff.');

/** A session that fetched a note is its receiver from then on, and a fork of its saver if it was a root. */
function joinReceiver({sessions, handoffs}: Journal, handoff: string, id: string): void {
	const session = sessions[id];
	const source = sessions[handoffs[handoff]?.source ?? ''];
	if (!session || !handoffs[handoff] || session === source) return;
	session.handoff ??= handoff;
	if (source && source.createdAt < session.createdAt) session.source ??= {session: source.id, via: 'handoff'};
}

function movePaths({sessions, handoffs}: Journal, from: string, to: string): void {
	const moved = (path: string) => (`${path}/`.startsWith(`${from}/`) ? to + path.slice(from.length) : path);
	for (const session of Object.values(sessions)) session.cwd = moved(session.cwd);
	for (const handoff of Object.values(handoffs))
		Object.assign(handoff, {cwd: moved(handoff.cwd), path: moved(handoff.path)});
}

export function applyFact(journal: Journal, fact: Stamped<Fact>): void {
	if (fact.type === 'project.moved') {
		movePaths(journal, fact.from, fact.to);
		return;
	}
	if (isHandoffFact(fact)) {
		applyHandoffFact(journal, fact);
		if (fact.type === 'handoff.delivered') joinReceiver(journal, fact.handoff, fact.session);
		return;
	}
	applySessionFact(journal, fact);
	if (fact.type === 'session.created') addReceiver(journal.handoffs[fact.handoff ?? ''], fact.session);
}

const screenful = 200;

/** The newest sessions and all that run, with their sources and handoffs. */
function recentPart({sessions, runs, handoffs}: Journal): Journal {
	const wanted = new Set([...Object.keys(sessions).slice(-screenful), ...Object.values(runs)]);
	for (const id of wanted) wanted.add(sessions[id]?.source?.session ?? id);
	const received = new Set([
		...Object.keys(handoffs).slice(-screenful),
		...[...wanted].map(id => sessions[id]?.handoff),
	]);
	const only = <Item>(items: Record<string, Item>, ids: ReadonlySet<unknown>) =>
		Object.fromEntries(Object.entries(items).filter(([id]) => ids.has(id)));
	return {sessions: only(sessions, wanted), runs, handoffs: only(handoffs, received)};
}

const fewestToShow = 40;

/** A session that was created before the end that was folded has only a made-up name there, and is left out. */
function createdAtTheEnd({sessions, runs, handoffs}: Journal): Journal | undefined {
	const named = Object.entries(sessions).filter(([id, {name}]) => name !== recoveredName(id));
	return named.length < fewestToShow ? undefined : {sessions: Object.fromEntries(named), runs, handoffs};
}

export const journalLog = defineLog<Fact, Journal>({
	schemas: byType([...sessionFacts, ...handoffFacts, movedSchema]),
	empty: emptyJournal,
	apply: applyFact,
	recent: recentPart,
	ending: createdAtTheEnd,
});

export const journalPath = (project: Project) => join(project.store, 'journal.jsonl');

/** The result is this process's one fold of the journal: a later read updates it in place. */
export const readJournal = (project: Project) => journalLog.read(journalPath(project)).state;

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
