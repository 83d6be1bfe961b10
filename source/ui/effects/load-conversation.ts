import {pause} from '../../system/wait.js';
import {findReader, findReadSession} from '../state/read-mode.js';
import type {ConversationSource} from '../state/reader.js';
import type {ScreenState} from '../state/state.js';
import {Pieces} from './conversation-pieces.js';
import {type Task, withStream} from './reading-task.js';

/** The fewest milliseconds between two looks at a conversation. */
const shortestRest = 400;

const isUnseenInSight = (state: ScreenState) => findReadSession(state)?.unread && findReader(state)?.top === 'end';

/** This text changes whenever the conversation may have grown, or an unread turn has come into sight. */
function describeSession(state: ScreenState): string {
	const session = findReadSession(state);
	return [session?.status, session?.changedAt, isUnseenInSight(state)].join();
}

/** Loads a conversation into the reader, and keeps it up to date. It polls only while the session works. */
export async function loadConversation(task: Task, source: ConversationSource): Promise<void> {
	const api = task.findApi(task.getState());
	const {session} = source;
	const pieces = new Pieces(task, source);
	task.signal.addEventListener('abort', () => pieces.close());
	// Reading works on a disk that cannot record it.
	const markSeen = () => api.call('markSeen', {session}).catch(() => null);

	async function catchUp(stream: string): Promise<void> {
		while (task.isWanted()) {
			const piece = await api.call('pullConversation', {stream, session, turn: source.match?.turn || undefined});
			if (piece) pieces.take(piece);
			if (!piece || piece.type === 'caught-up') return;
			if (piece.type !== 'excerpt' || !task.isWanted()) continue;
			// The excerpt is drawn before the rest is read.
			await task.nextFrame();
			await markSeen();
		}
	}

	await withStream(task, api, async stream => {
		let seen = describeSession(task.getState());
		await catchUp(stream);
		if (task.isWanted() && findReadSession(task.getState())?.unread) await markSeen();
		// An agent may save its last words a moment after its status has changed.
		let looksLeft = 1;
		let rest = shortestRest;
		while (task.isWanted()) {
			const state = task.getState();
			if (describeSession(state) !== seen) looksLeft = 3;
			seen = describeSession(state);
			if (looksLeft <= 0 && findReadSession(state)?.status !== 'working') {
				await task.nextFrame();
				continue;
			}
			looksLeft--;
			await pause(rest);
			const startedAt = performance.now();
			await catchUp(stream);
			rest = Math.max(shortestRest, 5 * (performance.now() - startedAt));
			if (task.isWanted() && isUnseenInSight(task.getState())) await markSeen();
		}
	});
}
