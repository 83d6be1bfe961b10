import {isDeepStrictEqual} from 'node:util';
import {readJournal} from '../../model/journal.js';
import type {Project} from '../../store/project.js';
import {type ScreenState, type SessionPreview, selectedRow} from '../state/state.js';

/** Seconds between looks. An idle screen changes only as someone types in it, and `claude logs` is dear. */
function paceOf({status, host}: {status: string; host: string | null}, zoomed: boolean) {
	const busy = status === 'working' || status === 'starting' || zoomed;
	return {screen: host === 'tmux' ? (busy ? 0.4 : 10) : busy ? 2 : 120, files: status === 'working' ? 3 : 30};
}

/** Keeps the selected session's preview, dirty count and last reply up to date. Call the result at each new state. */
export function watchSelection(
	current: () => {state: ScreenState; project: Project},
	onGlance: (glance: SessionPreview) => void,
): (anew?: boolean) => void {
	let timer: NodeJS.Timeout | undefined;
	let watched = '';
	let filesAt = 0;

	async function look(key: string, again: number): Promise<void> {
		const {state, project} = current();
		const view = selectedRow(state)?.session;
		const session = view && readJournal(project).sessions[view.id];
		if (!view || !session) return;
		const {countDirtyFiles} = await import('../../features/worktrees/diff.js');
		const {readLastReply, captureScreen} = await import('../../features/sessions/preview.js');
		const pace = paceOf(view, state.mode.kind === 'preview');
		const known =
			state.glance?.session === view.id && process.uptime() - filesAt < pace.files ? state.glance : undefined;
		if (!known) filesAt = process.uptime();
		const [preview, dirty] = await Promise.all([
			captureScreen(session).catch(() => undefined),
			known ? known.dirty : countDirtyFiles(session),
		]);
		if (key !== watched) return;
		const glance = {
			session: view.id,
			preview,
			dirty,
			lastReply: known && again === 0 ? known.lastReply : await readLastReply(session),
		};
		if (!isDeepStrictEqual(glance, current().state.glance)) onGlance(glance);
		// Claude goes on drawing for a moment after its status has changed.
		schedule(key, again > 0 ? Math.min(1, pace.screen) : pace.screen, 0);
	}

	function schedule(key: string, seconds: number, again: number): void {
		clearTimeout(timer);
		timer = setTimeout(() => look(key, again).catch(() => undefined), seconds * 1000);
	}

	return (anew = false) => {
		const {state} = current();
		const session = selectedRow(state)?.session;
		const key = session ? [session.id, session.status, session.changedAt, state.mode.kind === 'preview'].join() : '';
		if (key === watched && !anew) return;
		watched = key;
		filesAt = Number.NEGATIVE_INFINITY;
		clearTimeout(timer);
		// A row that the cursor only passes over costs nothing.
		if (key) schedule(key, 0.12, 1);
	};
}
