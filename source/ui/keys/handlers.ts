// What the keys do that take more than a line of the table in bindings.ts.

import {type Row, views} from '../state/rows.js';
import type {ScreenState, StatePatch} from '../state/state.js';
import {endedMenu, handoffMenu, question} from './dialogs.js';

export const goTo = (state: ScreenState, index: number): StatePatch => ({
	select: state.rows[Math.max(0, Math.min(state.rows.length - 1, index))]?.id,
});

export const step = (by: (state: ScreenState) => number) => (_: unknown, state: ScreenState) =>
	goTo(state, state.index + by(state));

export const viewAfter = (state: ScreenState, by: number) =>
	views.at((views.indexOf(state.view) + by) % views.length) ?? state.view;

export function setFold(
	{id, hasForks, folded}: Partial<Row>,
	{folds}: ScreenState,
	fold: boolean,
): StatePatch | undefined {
	if (!id || !hasForks || fold === Boolean(folded)) return undefined;
	return {folds: new Set(fold ? [...folds, id] : [...folds].filter(other => other !== id))};
}

export function enter({session, handoff, project}: Partial<Row>, {agents}: ScreenState): StatePatch | undefined {
	if (!session) return project ? {intent: {type: 'switch-project'}} : handoff && handoffMenu(handoff);
	return session.status === 'ended' ? endedMenu(session, agents) : {intent: {type: 'attach', session: session.id}};
}

export function stop({session, handoff, message}: Partial<Row>): StatePatch | undefined {
	if (message?.state === 'queued') return {intent: {type: 'withdraw', message: message.id}};
	if (!session) return handoff?.scribe ? {intent: {type: 'cancel', handoff: handoff.id}} : undefined;
	const intent = {type: 'stop', session: session.id} as const;
	if (session.status === 'ended') return session.cutOff ? {intent} : undefined;
	return question(`Stop ${session.name}?`, ['Its conversation is kept, and can be resumed.'], 'Stop it', intent);
}

/** The next row that needs the user; failing that, one that a fold, a filter or the view keeps out of sight. */
export function nextWaiting(_: unknown, {rows, index, overview, filter}: ScreenState): StatePatch | undefined {
	const isWaiting = ({session, fit}: Row) => session?.status === 'waiting' && fit > 0;
	const row = rows.find((each, at) => at > index && isWaiting(each)) ?? rows.find(isWaiting);
	if (row) return {select: row.id};
	const session = overview.sessions.find(({status, hidden}) => status === 'waiting' && !hidden);
	return session && {view: 'sessions', folds: new Set(), filter: {hideEnded: filter.hideEnded}, select: session.id};
}

export function copyPath({session, handoff, project}: Partial<Row>): StatePatch | undefined {
	const text = handoff?.path ?? session?.cwd ?? project?.root;
	return text ? {intent: {type: 'copy', text, what: handoff ? "the document's path" : "the folder's path"}} : undefined;
}
