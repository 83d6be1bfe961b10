// What the screen says of other machines.

import type {Overview} from '../../api/overview.js';
import {clock} from '../../text/time.js';
import type {HandoffView, SessionView} from '../../tracker/views.js';
import {describeAge, findOutOfTouch} from '../state/machines.js';
import type {Row} from '../state/rows.js';
import type {Entry} from './entry.js';
import {marks, type Span} from './theme.js';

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
