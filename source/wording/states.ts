import {statusWords} from '../model/sessions/status.js';
import {count} from '../text/template.js';
import type {HandoffView, SessionView} from '../tracker/views.js';

export function handoffProgress({scribe}: HandoffView, now: number): string {
	if (!scribe) return '';
	const seconds = Math.max(0, Math.round((now - scribe.startedAt) / 1000));
	return scribe.characters > 0
		? `writing, ${count(scribe.characters, 'character')}, ${seconds} s`
		: `reading the conversation, ${seconds} s`;
}

/** A share of the window where Claude has told its size, else thousands of tokens. */
export function contextUse({context}: SessionView): string {
	if (!context) return '';
	return context.window
		? `${Math.round((100 * context.tokens) / context.window)}%`
		: `${Math.round(context.tokens / 1000)}k`;
}

export const statusWord = ({status, agent, cutOff}: SessionView) =>
	cutOff ? 'cut off' : agent !== 'claude' && status !== 'ended' ? 'running' : statusWords[status];

export const deliveryWords = ({firstLineDelivered, unconfirmed}: HandoffView) =>
	firstLineDelivered ? 'first line delivered' : unconfirmed ? 'delivery unconfirmed' : 'not delivered';
