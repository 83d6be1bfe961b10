// Finds the open reader and what it shows, also while a search is typed over it.
import type {HandoffView, SessionView} from '../../tracker/views.js';
import type {Reader} from './reader.js';
import type {ScreenState, StatePatch} from './state.js';

export function findReader({mode}: ScreenState): Reader | undefined {
	if (mode.kind === 'reader-prompt') return mode.reader;
	return mode.kind === 'reader' ? mode : undefined;
}

export const replaceReader = ({mode}: ScreenState, reader: Reader): StatePatch => ({
	mode: mode.kind === 'reader-prompt' ? {...mode, reader} : reader,
});

export function findReadSession(state: ScreenState): SessionView | undefined {
	const source = findReader(state)?.source;
	if (source?.kind !== 'conversation') return undefined;
	const isRead = ({id}: SessionView) => id === source.session;
	return state.overview.sessions.find(isRead) ?? state.projects.flatMap(({sessions}) => sessions).find(isRead);
}

export function findReadHandoff(state: ScreenState): HandoffView | undefined {
	const source = findReader(state)?.source;
	return source?.kind === 'document' ? state.overview.handoffs.find(({id}) => id === source.handoff) : undefined;
}
