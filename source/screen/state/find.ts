import {splitWords} from '../../text/case-fold.js';
import type {Source} from '../reader/blocks.js';
import {startReader} from '../reader/reader.js';
import type {Find, ProjectMatch, ScreenState, StatePatch} from './state.js';

/** Names the search that the field asks for. One Latin letter or digit is in nearly everything, so it asks for none. */
export function searchKey({field, allProjects}: Find): string | undefined {
	const query = field.value.trim();
	if (/^[ -~]?$/.test(query)) return undefined;
	return `${allProjects ? 'all' : 'here'} ${query}`;
}

/** What was found for earlier words is no answer to the present ones. */
export const currentFound = (find: Find) => (find.found?.request === searchKey(find) ? find.found : undefined);

/** The index of the match under the cursor. With no name that fits, the cursor starts on the first. */
export function findChosen(find: Find, {rows}: ScreenState): number | undefined {
	const found = currentFound(find);
	if (!found || found.matches.length === 0) return undefined;
	if (found.chosen === undefined) return rows.length === 0 ? 0 : undefined;
	return Math.min(found.chosen, found.matches.length - 1);
}

function findSource({store: project, handoff, session, turn, at}: ProjectMatch): Source | undefined {
	if (handoff) return {kind: 'document', project, handoff};
	return session ? {kind: 'conversation', project, session, match: {turn, at}} : undefined;
}

export const nameMatch = ({handoff, sessionName}: ProjectMatch, {overview}: ScreenState) =>
	overview.handoffs.find(({id}) => id === handoff)?.task ?? sessionName ?? 'a handoff';

/** Opens a match with its words highlighted. Leaving the reader comes back to the matches. */
export function openMatch(match: ProjectMatch, find: Find, state: ScreenState): StatePatch {
	const source = findSource(match);
	if (!source) return {};
	const {view, filter} = state;
	const text = find.field.value;
	return {
		mode: {
			...startReader(nameMatch(match, state), source),
			search: {text, terms: splitWords(text)},
			pending: source.kind === 'document' ? 'hit' : undefined,
			back: {mode: find, view, filter},
		},
		// A fork or a resume from the reader must show in the tree, and act in this project.
		view: 'sessions',
		filter: {hideEnded: filter.hideEnded},
	};
}
