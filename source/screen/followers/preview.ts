import {isDeepStrictEqual} from 'node:util';
import type {SessionView} from '../../tracker/views.js';
import type {ProjectApi} from '../project/api.js';
import {isInTouch} from '../state/machines.js';
import {type ScreenState, type SessionPreview, selectedRow} from '../state/state.js';

/** Seconds between two captures. An idle screen seldom changes, and a capture outside tmux is slow. */
function chooseScreenInterval({status, host}: SessionView, isEnlarged: boolean): number {
	const isBusy = status === 'working' || status === 'starting' || isEnlarged;
	if (host === 'tmux') return isBusy ? 0.4 : 10;
	return isBusy ? 2 : 120;
}

/** Seconds between two counts of the dirty files. They matter while they may change, or the user is at the screen. */
const chooseFilesInterval = ({status}: SessionView, isUserThere: boolean) =>
	status === 'working' || isUserThere ? 3 : 30;

/** The preview starts afresh whenever this text changes. It is empty while no session is selected. */
function describeSelection(state: ScreenState): string {
	const session = selectedRow(state)?.session;
	if (!session) return '';
	return [session.id, session.status, session.changedAt, isInTouch(session), state.mode.kind === 'preview'].join();
}

type PreviewScreen = {
	getState: () => ScreenState;
	findApi: (state: ScreenState) => ProjectApi;
	onPreview: (preview: SessionPreview) => void;
};

/** Keeps the selected session's screen, dirty count and last reply up to date. */
export function followSelection({getState, findApi, onPreview}: PreviewScreen) {
	let timer: NodeJS.Timeout | undefined;
	let followed = '';
	let keyAt = Number.NEGATIVE_INFINITY;
	let filesReadAt = Number.NEGATIVE_INFINITY;

	const isUserThere = () => process.uptime() - keyAt < 60;

	async function readPreview(state: ScreenState, session: SessionView): Promise<SessionPreview> {
		const api = findApi(state);
		const input = {session: session.id};
		const areFilesRecent = process.uptime() - filesReadAt < chooseFilesInterval(session, isUserThere());
		const recent = areFilesRecent && state.preview?.session === session.id ? state.preview : undefined;
		const capturing = api.call('captureScreen', input).catch(() => null);
		if (recent) return {...recent, screen: await capturing};

		filesReadAt = process.uptime();
		const counting = api.call('countDirtyFiles', input).catch(() => 'unknown' as const);
		const [screen, dirty] = await Promise.all([capturing, counting]);
		return {session: session.id, screen, dirty, lastReply: await api.call('readLastReply', input)};
	}

	async function updatePreview(selection: string, isFirst: boolean): Promise<void> {
		const state = getState();
		const session = selectedRow(state)?.session;
		if (!session) return;
		const preview = await readPreview(state, session);
		if (selection !== followed) return;
		if (!isDeepStrictEqual(preview, getState().preview)) onPreview(preview);
		const screenInterval = chooseScreenInterval(session, state.mode.kind === 'preview');
		const interval = isUserThere() ? Math.min(3, screenInterval) : screenInterval;
		// An agent goes on drawing for a moment after its status has changed.
		schedule(selection, isFirst ? Math.min(1, interval) : interval, false);
	}

	function schedule(selection: string, seconds: number, isFirst: boolean): void {
		clearTimeout(timer);
		timer = setTimeout(() => updatePreview(selection, isFirst).catch(() => undefined), seconds * 1000);
	}

	function restart(): void {
		followed = describeSelection(getState());
		filesReadAt = Number.NEGATIVE_INFINITY;
		clearTimeout(timer);
		// The short wait means that a row which the cursor only passes over costs nothing.
		if (followed) schedule(followed, 0.12, true);
	}

	return {
		restart,
		/** What is shown is made new when the user comes back to the screen. */
		noteKey(): void {
			if (!isUserThere()) restart();
			keyAt = process.uptime();
		},
		restartIfChanged(): void {
			if (describeSelection(getState()) !== followed) restart();
		},
	};
}
