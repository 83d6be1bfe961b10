import {ForklineError, usageError} from '../errors.js';
import {hint, type Step, step} from '../hints.js';
import {splitAddress} from '../store/machines.js';
import type {Project} from '../store/project.js';
import {documentExists, firstLineDelivered, type Handoff} from './handoffs/handoff.js';
import {type Journal, readJournal} from './journal.js';
import {getSession, type Session, sessionOfConversation} from './sessions/session.js';

type Kind<Item> = {
	noun: string;
	listing: Step;
	getName: (item: Item) => string;
	/** Of several that fit, one that was put away gives way to one that was not. */
	isPutAway: (item: Item) => boolean;
	/** Several that fit may be stages of one thing, and then the last is meant. */
	areStages?: (items: Item[]) => boolean;
};

/** An id, then a name, then a name in another case, then the start of either. */
export function match<Item extends {id: string}>(items: Item[], text: string, kind: Kind<Item>): Item | undefined {
	const query = text.normalize();
	const lower = query.toLowerCase();
	const tests: ((item: Item) => boolean)[] = [
		item => item.id === query,
		item => kind.getName(item) === query,
		item => kind.getName(item).toLowerCase() === lower,
		item => query !== '' && (item.id.startsWith(lower) || kind.getName(item).toLowerCase().startsWith(lower)),
	];
	for (const test of tests) {
		const all = items.filter(test);
		const current = all.filter(item => !kind.isPutAway(item));
		const found = current.length > 0 ? current : all;
		if (found.length === 1 || (found.length > 1 && kind.areStages?.(found))) return found.at(-1);
		if (found.length === 0) continue;
		const listed = found.slice(0, 8).map(item => `${item.id} (${kind.getName(item)})`);
		throw new ForklineError(
			'ambiguous',
			`"${text}" fits ${found.length} ${kind.noun}s: ${listed.join(', ')}`,
			'use one of those ids',
		);
	}
	return undefined;
}

function find<Item extends {id: string}>(items: Readonly<Record<string, Item>>, text: string, kind: Kind<Item>): Item {
	const found = Object.hasOwn(items, text) ? items[text] : match(Object.values(items), text, kind);
	if (found) return found;
	throw new ForklineError(
		'not-found',
		`this project has no ${kind.noun} "${text}"`,
		hint`run ${kind.listing} to see them`,
	);
}

const sessions: Kind<Session> = {
	noun: 'session',
	listing: step('list', {'--all': true, '--all-machines': false}),
	getName: session => session.name,
	isPutAway: session => Boolean(session.hidden),
};

const handoffs: Kind<Handoff> = {
	noun: 'handoff',
	listing: step('handoffs', {'--all': true, '--machine': false}),
	getName: handoff => handoff.task,
	isPutAway: handoff => handoff.archivedAt !== undefined,
	areStages: all => all.every(({task}) => task === all[0]?.task) && all.slice(0, -1).every(firstLineDelivered),
};

const isCheckedOutNoMore = (handoff: Handoff) =>
	handoff.isCommitted && handoff.receivers.length === 0 && !documentExists(handoff);

export const keptHandoffs = (journal: Journal) =>
	Object.values(journal.handoffs).filter(handoff => !handoff.pruned && !isCheckedOutNoMore(handoff));

export const findSession = (journal: Journal, text: string) =>
	(text.length === 36 && sessionOfConversation(journal, text)) || find(journal.sessions, text, sessions);

export const matchHandoff = (journal: Journal, text: string) => match(keptHandoffs(journal), text, handoffs);

export function findHandoff(journal: Journal, text: string): Handoff {
	const byId = Object.hasOwn(journal.handoffs, text) ? journal.handoffs[text] : undefined;
	if (byId && !byId.pruned) return byId;
	return find(Object.fromEntries(keptHandoffs(journal).map(handoff => [handoff.id, handoff])), text, handoffs);
}

/** A session as the journal has it now. */
export const readSession = (project: Project, text: string) => findSession(readJournal(project), text);

/** A handoff as the journal has it now. */
export const readHandoff = (project: Project, text: string) => findHandoff(readJournal(project), text);

/** Reads what the user typed for a session or a handoff. It throws for a remote address that is also a local session's name. */
export function readAddress(project: Project, text: string): ReturnType<typeof splitAddress> {
	const address = splitAddress(project, text);
	if (!address.machine) return address;
	if (address.name === '')
		throw usageError(`"${text}" names only a machine`, hint`run ${step('list', {'--all-machines': true})}`);
	const namesake = Object.values(readJournal(project).sessions).find(({name, hidden}) => name === text && !hidden);
	if (!namesake) return address;
	throw new ForklineError(
		'ambiguous',
		`"${text}" is the name of a session here, and also an address on ${address.machine.name}`,
		hint`use an id, or rename the one here: ${step('rename', {session: namesake.id, NAME: true})}`,
	);
}

/** The selected session is asked for several times a second, so its id is tried before all names are searched. */
export function readSessionQuickly(project: Project, query: string): Session {
	const journal = readJournal(project);
	return getSession(journal, query) ?? findSession(journal, query);
}
