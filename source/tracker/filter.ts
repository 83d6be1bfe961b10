import fuzzysort from 'fuzzysort';
import type {Status} from '../model/sessions/status.js';
import type {SessionView} from './views.js';

export type Filter = {text?: string; status?: Status; hideEnded?: boolean};

/** Below this score only scattered letters of a long text fit, which is no match. */
const weakestMatch = 0.25;

/** How well some texts fit what is looked for, from 0 for not at all to 1. */
export function matchScore(query: string, texts: readonly (string | null | undefined)[]): number {
	const scores = texts.map(text => fuzzysort.single(query, text ?? '')?.score ?? 0);
	const best = Math.max(0, ...scores);
	return best >= weakestMatch ? best : 0;
}

/** A session is looked for by its name, its first prompt, and `more`: its goal and its branch. */
export function sessionScore(
	{text, status, hideEnded}: Filter,
	session: SessionView,
	...more: (string | null | undefined)[]
): number {
	if (status && session.status !== status) return 0;
	if (!status && hideEnded && session.status === 'ended') return 0;
	return text?.trim() ? matchScore(text, [session.name, session.opening, ...more]) : 1;
}
