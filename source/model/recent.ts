// The part of a large journal that the screen's first frame needs.

import type {Handoffs} from './handoffs/handoff.js';
import {recoveredName} from './sessions/fold.js';
import type {Sessions} from './sessions/session.js';

type Folded = Sessions & Handoffs;

const screenful = 200;

/** The newest sessions and all that run, with their sources and handoffs. */
export function recentPart<State extends Folded>(state: State): State {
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
export function createdAtTheEnd<State extends Folded>(state: State): State | undefined {
	const named = Object.entries(state.sessions).filter(([id, {name}]) => name !== recoveredName(id));
	return named.length < fewestToShow ? undefined : {...state, sessions: Object.fromEntries(named)};
}
