import {findWant} from '../model/sessions/attention.js';
import {statusWords} from '../model/sessions/status.js';
import {count} from '../text/template.js';
import type {HandoffView, MessageView, SessionView} from './views.js';

export function handoffProgress({scribe, carrying}: HandoffView, now: number): string {
	if (!scribe) return carrying ?? '';
	const seconds = Math.max(0, Math.round((now - scribe.startedAt) / 1000));
	if (scribe.retrying) return `retrying (${scribe.retrying}), ${seconds} s`;
	return scribe.characters > 0
		? `writing, ${count(scribe.characters, 'character')}, ${seconds} s`
		: `reading the conversation, ${seconds} s`;
}

/** What a handoff's scribe has used, over all its tries. */
export function describeUsage({usage, abridged}: HandoffView): string {
	if (!usage) return '';
	const read = usage.input + usage.cacheRead + usage.cacheWrite;
	const origin = abridged ? "; the conversation did not fit, so it wrote from Forkline's record" : '';
	return `${count(read, 'token')} in (${count(usage.cacheRead, 'from the cache', 'from the cache')}), ${count(usage.output, 'out', 'out')}${origin}`;
}

/** A share of the point at which it will compact; else of its window; else thousands of tokens. */
export function contextUse({context}: SessionView): string {
	if (!context) return '';
	const full = context.compactsAt ?? context.window;
	return full ? `${Math.round((100 * context.tokens) / full)}%` : `${Math.round(context.tokens / 1000)}k`;
}

export function describeCompactions({compactions, restored}: SessionView): string | undefined {
	if (!compactions) return undefined;
	return `${count(compactions, 'compaction')}, ${restored ? 'your words restored' : 'no words seen restored'}`;
}

/** Of an agent that reports no status, Forkline knows only that it runs. */
export function statusWord({status, agentLacks, cutOff, error}: SessionView): string {
	if (cutOff) return 'cut off';
	if (error) return 'failed';
	if (status !== 'ended' && agentLacks.includes('status')) return 'running';
	return statusWords[status];
}

/** `done` takes the place of `idle` or `ended` until the turn has been seen. */
export function wantOrStatusWord(session: SessionView): string {
	const want = session.cutOff ? undefined : findWant(session);
	if (want === 'asked you') return want;
	return session.unread && (want === 'done' || want === 'full') ? 'done' : statusWord(session);
}

/** Where a running session is, if Forkline cannot attach to it. A launch has no host for its first moment. */
export function describeOutOfReach({status, host, computer}: SessionView): string | undefined {
	if (computer) return `on the computer ${computer}`;
	return host || status === 'ended' || status === 'starting' ? undefined : 'in the terminal that you started it in';
}

/** What a session has left running, such as "shell: npm run dev". */
export const backgroundWords = ({background}: SessionView) =>
	background.map(({type, description}) => (description ? `${type}: ${description}` : type)).join('; ');

export const hookOnlyWords = 'only the hook saw it';

export function messageState({state, hookOnly, reason}: MessageView): string {
	if (reason) return `${state}: ${reason}`;
	return hookOnly ? `${state} (${hookOnlyWords})` : state;
}

export function deliveryWords({firstLineDelivered, hookOnly, unconfirmed}: HandoffView): string {
	if (hookOnly) return `first line delivered (${hookOnlyWords})`;

	if (firstLineDelivered) return 'first line delivered';
	return unconfirmed ? 'delivery unconfirmed' : 'not delivered';
}

export const nameTakers = (takers: readonly {name: string}[]) =>
	takers.length > 0 ? `taken by ${[...new Set(takers.map(({name}) => name))].join(', ')}` : undefined;

export function describeSharing({shared, takenBy}: HandoffView): string | undefined {
	return (
		nameTakers(takenBy) ?? (shared ? `${shared.confirmed ? '' : 'perhaps '}shared on ${shared.remote}` : undefined)
	);
}
