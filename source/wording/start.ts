import type {StartView} from '../features/sessions/wait-for-start.js';

/** `verb` is used only of a session that has come up. `label` is how the session is named. */
export function describeStart(verb: string, {name, state, dialog}: StartView, label = name): string {
	if (state === 'up') return `${verb} ${label}`;
	if (state === 'held') return `${label} is waiting at ${dialog}. Attach to answer it`;
	return `${label} runs, but has given no sign of life yet. Attach to see why`;
}
