import {pause} from '../../system/wait.js';
import {noticeLines} from '../components/notice.js';
import {measureRequestPage} from '../components/request-layout.js';
import {type AnswerNotice, isAnswerNotice, isRequestGone, noticeOutcome} from '../state/request.js';
import {reactionTime} from '../state/stale.js';
import {bodyHeight, type RequestDialog, type ScreenState} from '../state/state.js';
import type {Follower, Screen} from './follower.js';

/** How many milliseconds a dialog must rest to be ready. Keys that are pasted come closer together than either. */
const rests = {new: reactionTime, moved: 60};

const checkInterval = 500;

/** A long notice takes lines from the panel, and a tiny window shows none. */
function measurePanel(state: ScreenState): number {
	if (state.size.columns < 30 || state.size.rows < 7) return 0;
	return bodyHeight(state) - Math.max(0, noticeLines(state).length - 1);
}

/** The dialog, with what the frame of this state has shown of it. It is the same one if that was nothing new. */
export function noteFrame(dialog: RequestDialog, state: ScreenState): RequestDialog {
	const panelHeight = measurePanel(state);
	const {shown} = measureRequestPage(dialog, state.size.columns, panelHeight);
	const seen = Math.max(dialog.seen, shown.at(-1)?.end ?? 0);
	return seen === dialog.seen && panelHeight === dialog.panelHeight ? dialog : {...dialog, seen, panelHeight};
}

/** Notes each frame of a request's dialog, and makes the dialog ready once the keys have rested. */
function followDialog({getState, update}: Screen): () => void {
	let timer: NodeJS.Timeout | undefined;
	let timed: RequestDialog | undefined;

	function makeReady(): void {
		const {mode} = getState();
		if (timed && mode === timed) update({mode: {...timed, readiness: 'ready'}});
	}

	return () => {
		const state = getState();
		const dialog = state.mode;
		if (dialog.kind !== 'request' || isRequestGone(dialog, state)) return;
		const noted = noteFrame(dialog, state);
		if (noted !== dialog) return update({mode: noted});
		if (dialog.readiness === 'ready' || dialog === timed) return;
		clearTimeout(timer);
		timed = dialog;
		// Someone who types a reason has seen the field.
		timer = setTimeout(makeReady, dialog.field?.value ? 0 : rests[dialog.readiness]);
	};
}

/** Keeps the notice of an answer true, until the conversation shows what came of it or the turn is over. */
function followAnswer({getState, update, findApi}: Screen): () => void {
	let followed: AnswerNotice | undefined;

	function isTurnOver({awaits}: AnswerNotice): boolean {
		const status = getState().overview.sessions.find(({id}) => id === awaits.session)?.status;
		return status !== 'working' && status !== 'waiting';
	}

	async function keepChecking(notice: AnswerNotice): Promise<void> {
		const api = findApi(getState());
		for (let isLast = false; !isLast; ) {
			isLast = isTurnOver(notice);
			await pause(checkInterval);
			const next = noticeOutcome(notice.awaits, await api.call('checkAnswer', notice.awaits));
			const isStillShown = getState().notice === notice;
			if (next.text === notice.text) continue;
			// An answer that did nothing is worth telling of, whatever the user has done since.
			if (isStillShown || next.failed) update({notice: next});
			return;
		}
	}

	return () => {
		const {notice} = getState();
		if (!isAnswerNotice(notice) || notice === followed) return;
		followed = notice;
		// If the check fails, the notice stays as it is, which is still true.
		keepChecking(notice).catch(() => undefined);
	};
}

export const followRequest: Follower = screen => {
	const parts = [followDialog(screen), followAnswer(screen)];
	return () => {
		for (const onFrame of parts) onFrame();
	};
};
