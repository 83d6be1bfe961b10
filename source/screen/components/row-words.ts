// What the screen says of a session's state and of its machine, in its row and in the detail pane.

import {homedir} from 'node:os';
import type {Overview} from '../../features/overview/overview.js';
import {findWant, isNearCompaction, queueUp} from '../../model/sessions/attention.js';
import {count} from '../../text/template.js';
import {clock} from '../../text/time.js';
import {statusWord} from '../../tracker/view-words.js';
import type {HandoffView, SessionView} from '../../tracker/views.js';
import {keyFor} from '../keys/keymap.js';
import type {ProjectSummary} from '../project/other-projects.js';
import {describeAge, findOtherAgent, findOutOfTouch, isInTouch, listOtherAccounts} from '../state/machines.js';
import {countWants} from '../state/queue.js';
import type {Row} from '../state/rows.js';
import type {ScreenState} from '../state/state.js';
import {marks, type Span, type Tone} from './theme.js';

/** A line of the detail pane. One with no value is left out. */
export type Entry = [label: string, value: string | null | undefined | false, tone?: Tone];

export const shortPath = (path: string) =>
	path.startsWith(`${homedir()}/`) ? `~${path.slice(homedir().length)}` : path;

const findItem = ({session, handoff, message}: Row) => session ?? handoff ?? message;

/** For a row whose machine is out of touch. */
export function describeLastKnown(row: Row, now: number): string | undefined {
	const {heardAt, cause} = findOutOfTouch(findItem(row)) ?? {};
	if (heardAt === undefined) return undefined;
	return `as of ${describeAge(heardAt, now)}, ${cause ? 'no link' : 'connecting'}`;
}

export function outOfTouchEntries(row: Row, now: number): Entry[] {
	const {heardAt, cause, hint = 'Forkline keeps trying'} = findOutOfTouch(findItem(row)) ?? {};
	if (heardAt === undefined) return [];
	return [
		['As of', `${clock(heardAt, now)}, ${describeAge(heardAt, now)}. It may have changed since`, 'attention'],
		['Link', cause ? `${cause}; ${hint}` : 'connecting', cause ? 'bad' : 'faint'],
	];
}

/** The source of a receiver, if that is on a machine whose sessions the screen does not have. */
export function nameUnlistedSource({source}: SessionView, {sessions}: Overview): string | undefined {
	if (!source?.machine || sessions.some(({id}) => id === source.session)) return undefined;
	return `${source.machine}:${source.name ?? 'unknown'}`;
}

/** The other end of a handoff that has crossed machines, such as `box:checkout-2`, or `box` with no session there. */
export const nameEnd = (end: HandoffView['sentTo']) => end && [end.machine, end.name].filter(Boolean).join(':');

/** At most two lines on the machines that cannot be reached. */
export function describeLostMachines({machines = []}: Overview): string[] {
	const lost = machines.flatMap(({outOfTouch}) => (outOfTouch?.cause ? [outOfTouch] : []));
	const connecting = machines.filter(({outOfTouch}) => outOfTouch?.cause === null).map(({name}) => name);
	if (lost.length === 0) return connecting.length > 0 ? [`Connecting to ${connecting.join(', ')}…`] : [];
	if (lost.length === 1) return lost.flatMap(({cause, hint}) => [cause ?? [], hint ?? []].flat());
	return [`No link to ${lost.map(({machine}) => machine).join(', ')}. \`forkline machine list\` says why`];
}

/** A message whose machine has not said whether it arrived is neither queued nor failed. */
export function describeMessage({state, isUnknown}: Overview['messages'][number]): {mark: Span; word: string} {
	return isUnknown ? {mark: {text: '?', tone: 'attention'}, word: 'unknown'} : {mark: marks[state], word: state};
}

/** A session's glyph and word. What it wants of the user comes before its status, unless it was cut off. */
export function describeState(session: SessionView): {mark: Span; word: string} {
	const want = findWant(session);
	if (want) return {mark: marks[want], word: session.cutOff ? statusWord(session) : want};
	const mark = marks[session.error ? 'failed' : session.status];
	return {mark: session.cutOff ? {...mark, tone: 'bad'} : mark, word: statusWord(session)};
}

/** What went wrong with a session that its status does not say. */
export function listProblems({session, failedMessages}: Row): string[] {
	return [
		...(session?.interrupted ? ['Cut off mid-turn'] : []),
		...(failedMessages ? [`${count(failedMessages, 'message')} failed`] : []),
	];
}

export function describeQueue({queue}: Row): string | undefined {
	return queue && `${queue.length} ${queue.some(({paused}) => paused) ? 'paused' : 'queued'}`;
}

/** The way on for a session that has failed on a usage limit. */
export function offerFork(session: SessionView, state: ScreenState): string | undefined {
	if (!session.outOfQuota || !isInTouch(session)) return undefined;
	const hasAccount = listOtherAccounts(session, state.overview).length > 0;
	return `${keyFor(state, 'fork')} forks to ${hasAccount ? 'another account' : (findOtherAgent(session, state.overview) ?? 'another agent')}`;
}

export function warnOfFilling(session: SessionView, state: ScreenState): string | undefined {
	if (session.status === 'ended' || !isNearCompaction(session.context)) return undefined;
	return `Nearly full: ${keyFor(state, 'fork')} forks`;
}

/** Thousands and millions, since a count of tokens is read for its size. */
function shortNumber(amount: number): string {
	if (amount < 1000) return String(amount);
	return amount < 999_500 ? `${Math.round(amount / 1000)}k` : `${(amount / 1_000_000).toFixed(1)}M`;
}

type Usage = NonNullable<HandoffView['usage']> & {costUsd?: number | null};

/** Dollars are shown only if the agent has given them for every part. */
export function describeTokens(parts: readonly (Usage | null | undefined)[]): string | undefined {
	const known = parts.flatMap(part => part ?? []);
	if (known.length === 0) return undefined;
	const sum = (pick: (usage: Usage) => number) => known.reduce((total, usage) => total + pick(usage), 0);
	const read = shortNumber(sum(({input, cacheRead, cacheWrite}) => input + cacheRead + cacheWrite));
	const tokens = `${read} in (${shortNumber(sum(({cacheRead}) => cacheRead))} cached), ${shortNumber(sum(({output}) => output))} out`;
	if (known.length < parts.length) return `at least ${tokens}`;
	const hasCost = known.every(({costUsd}) => typeof costUsd === 'number');
	if (!hasCost) return tokens;
	const cost = sum(({costUsd}) => costUsd ?? 0);
	return `${tokens}, ${cost < 0.005 ? 'under $0.01' : `$${cost.toFixed(2)}`}`;
}

/** The tokens of a session, of all before it on its line, and of the scribes between them. */
export function describeLineTokens(session: SessionView, {sessions, handoffs}: Overview): string | undefined {
	const line = [session];
	// A source comes before its fork in the list.
	for (let index = sessions.length - 1; index >= 0 && line.at(-1)?.source; index--) {
		const earlier = sessions[index];
		if (earlier && earlier.id === line.at(-1)?.source?.session) line.push(earlier);
	}
	if (line.length === 1) return undefined;
	const received = new Set(line.map(({handoff}) => handoff));
	const scribes = handoffs.flatMap(({id, usage}) => (received.has(id) && usage) || []);
	const tokens = describeTokens([...line.map(({usage}) => usage), ...scribes]);
	return [count(line.length, 'session'), tokens].filter(Boolean).join(': ');
}

/** What waits for the user in a project. */
export function describeProject({sessions, ready = [], unlanded = []}: ProjectSummary): string {
	const cutOff = sessions.filter(each => each.cutOff).length;
	const wanting = queueUp(sessions.filter(each => !each.cutOff).map(session => ({session})));
	return [
		cutOff > 0 && `${cutOff} cut off`,
		...countWants(wanting).map(({text}) => text),
		ready.length > 0 && `${count(ready.length, 'handoff')} ready`,
		unlanded.length > 0 && `${count(unlanded.length, 'branch', 'branches')} not landed`,
	]
		.filter(Boolean)
		.join(' · ');
}
