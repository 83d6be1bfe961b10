// The part of a large journal that the screen's first frame needs.

import type {Handoffs} from './handoffs/handoff.js';
import {recoveredName} from './sessions/fold.js';
import type {Sessions} from './sessions/session.js';

type Folded = Sessions & Handoffs;

const screenful = 200;

/** The newest sessions and all that run, with their sources and handoffs. */
export function recentPart({sessions, runs, handoffs}: Folded): Folded {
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
	return {sessions: only(sessions, wanted), runs, handoffs: only(handoffs, received)};
}

const fewestToShow = 40;

/** A session that was created before the end that was folded has only a made-up name there, and is left out. */
export function createdAtTheEnd({sessions, runs, handoffs}: Folded): Folded | undefined {
	const named = Object.entries(sessions).filter(([id, {name}]) => name !== recoveredName(id));
	return named.length < fewestToShow ? undefined : {sessions: Object.fromEntries(named), runs, handoffs};
}
