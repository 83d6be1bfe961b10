// Starts the loading that the screen needs now, and cancels what it needs no more.

import {printable} from '../../text/printable.js';
import {styleSpan} from '../components/theme.js';
import {linesToBlocks} from '../reader/blocks.js';
import {findReader, findReadHandoff, replaceReader} from '../reader/reader.js';
import {failureNotice} from '../state/dialogs.js';
import {searchKey} from '../state/find.js';
import {isInTouch} from '../state/machines.js';
import {type ScreenState, type StatePatch, selectedRow} from '../state/state.js';
import type {Follower, LoadTask, Screen} from './follower.js';
import {loadDocument} from './load-document.js';
import {loadMatches} from './load-matches.js';
import {loadSource} from './load-source.js';

type Load = (task: LoadTask) => Promise<void>;

/** An empty reader shows the failure in place of its text, so that its keys and its way back still work. */
function showFailure(state: ScreenState, error: unknown): StatePatch {
	const notice = failureNotice(error);
	const reader = findReader(state);
	if (!reader) return {notice};
	const stopped = {...reader, loading: undefined};
	if (reader.blocks.length > 0) return {notice, ...replaceReader(state, stopped)};
	const lines = [styleSpan({text: printable(notice.text), tone: 'bad'}), printable(String(notice.hint ?? ''))];
	return replaceReader(state, {...stopped, blocks: linesToBlocks(lines)});
}

/** Runs one task for as long as `findNeed` gives the same value, and none while it gives nothing. */
function followNeed(screen: Screen, findNeed: (state: ScreenState) => unknown, load: Load): () => void {
	let need: unknown;
	let cancel: AbortController | undefined;
	let onNextFrame: (() => void) | undefined;

	function start(own: unknown, signal: AbortSignal): void {
		// A key may have ended the need before the next frame cancels the task.
		const isWanted = () => !signal.aborted && findNeed(screen.getState()) === own;
		const task: LoadTask = {
			...screen,
			signal,
			isWanted,
			update: patch => (isWanted() ? screen.update(patch) : undefined),
			nextFrame: () =>
				new Promise(resolve => {
					if (signal.aborted) resolve();
					else onNextFrame = resolve;
				}),
		};
		load(task).catch(error => task.update(showFailure(screen.getState(), error)));
	}

	return () => {
		const present = findNeed(screen.getState());
		onNextFrame?.();
		if (present === need) return;
		need = present;
		cancel?.abort();
		cancel = new AbortController();
		if (present !== undefined) start(present, cancel.signal);
	};
}

const findSource = (state: ScreenState) => findReader(state)?.source;

const findSearch = ({mode}: ScreenState) => (mode.kind === 'find' ? searchKey(mode) : undefined);

/** The handoff whose document is in the reader, or in the detail pane. */
function findShownHandoff(state: ScreenState) {
	if (findReader(state)) return findReadHandoff(state);
	const row = selectedRow(state);
	return row?.session ? undefined : row?.handoff;
}

export const followReading: Follower = screen => {
	// An edit drops the document from the state, and it is then fetched again.
	let drops = 0;
	let hadDocument = false;

	function findDocument(state: ScreenState): string | undefined {
		const handoff = findShownHandoff(state);
		if (!handoff?.documentExists) return undefined;
		return [
			handoff.id,
			handoff.machine,
			isInTouch(handoff),
			handoff.generation,
			handoff.state,
			Boolean(handoff.scribe),
			Boolean(findReader(state)),
			drops,
		].join();
	}

	const followers = [
		followNeed(screen, findSource, loadSource),
		followNeed(screen, findSearch, loadMatches),
		followNeed(screen, findDocument, async task => {
			const handoff = findShownHandoff(task.getState());
			if (handoff) await loadDocument(task, handoff.id);
		}),
	];

	return () => {
		const hasDocument = screen.getState().document !== undefined;
		if (hadDocument && !hasDocument) drops++;
		hadDocument = hasDocument;
		for (const onFrame of followers) onFrame();
	};
};
