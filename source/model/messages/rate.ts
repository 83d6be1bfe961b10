import {ForklineError} from '../../errors.js';
import {isWithin, minute} from '../../text/time.js';
import type {Messages, Sender} from './message.js';

export const messagesPerMinute = 10;

/** A model may send another session ten messages a minute, and have ten waiting there. People have no limit. */
export function checkRate(state: Messages, from: Sender, run: string, now: number): void {
	if (!from.model) return;
	const sent = Object.values(state.messages).filter(
		message => message.run === run && message.from.model && message.from.session === from.session,
	);
	if (
		sent.filter(message => message.state === 'queued' || isWithin(minute, message.queuedAt, now)).length <
		messagesPerMinute
	)
		return;
	throw new ForklineError(
		'rate-limit',
		`a session may send another ${messagesPerMinute} messages a minute, and have that many waiting`,
		'wait, and say it in one line; for more, fork',
	);
}
