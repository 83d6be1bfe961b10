import {describeWant, findWant, type Want} from '../../model/sessions/attention.js';
import {notifyDesktop} from '../../system/desktop.js';
import {countWants, type QueueEntry, readQueue} from '../state/queue.js';
import type {ScreenState} from '../state/state.js';
import type {Terminal} from '../terminal/terminal.js';

export type NotifySetting = 'bell' | 'desktop' | 'off';

async function announce({session, want}: QueueEntry, notify: NotifySetting): Promise<void> {
	if (notify === 'bell') process.stdout.write('\u0007');
	if (notify !== 'desktop') return;
	// A hook that announces the same uses the same words, and so only one notice is shown.
	await notifyDesktop(describeWant(session.name, want), process.stdout);
}

/** Keeps the terminal's title true to the queue, and tells the user once of each session that joins it. */
export function startAnnouncing(notify: NotifySetting, terminal: Terminal) {
	const told = new Map<string, Want>();
	let since = Date.now();

	function forgetSettled({overview, elsewhere}: ScreenState): void {
		if (told.size === 0) return;
		for (const session of [overview, ...elsewhere].flatMap(({sessions}) => sessions)) {
			if (!findWant(session)) told.delete(session.id);
		}
	}

	return {
		tell(state: ScreenState): void {
			const queue = readQueue(state);
			terminal.setTitle([...countWants(queue).map(({text}) => text), 'forkline'].join(' · '));
			forgetSettled(state);
			const news = queue.find(({session, want}) => told.get(session.id) !== want && session.changedAt >= since);
			for (const {session, want} of queue) told.set(session.id, want);
			if (news) void announce(news, notify);
		},

		/** What happened while the user was attached has been told by the session's host. */
		skipThePast(): void {
			since = Date.now();
		},
	};
}
