// What the detail pane says of a handoff.

import {clock} from '../../text/time.js';
import type {HandoffView, SessionView} from '../../tracker/views.js';
import {describeUsage, handoffProgress, hookOnlyWords} from '../../wording/states.js';
import {sessionName} from '../state/rows.js';
import type {ScreenState} from '../state/state.js';
import type {Entry} from './entry.js';
import {nameEnd} from './machine-words.js';
import {marks} from './theme.js';

function documentEntry({documentExists, firstLineDelivered, generation}: HandoffView): Entry {
	if (documentExists) return ['Document', '✓ exists', 'good'];
	const existedOnce = firstLineDelivered || generation !== null;
	return existedOnce ? ['Document', '✗ gone', 'bad'] : ['Document', '✗ not written yet', 'faint'];
}

/** On a receiver's row, the receipt is that receiver's own. */
function firstLineEntry(handoff: HandoffView, now: number, receiver?: SessionView): Entry {
	const receipt = receiver ? handoff.receipts[receiver.id] : Object.values(handoff.receipts)[0];
	const isHookOnly = receiver ? handoff.hookOnlyReceivers?.includes(receiver.id) : handoff.hookOnly;
	if (receipt)
		return ['First line', `✓ delivered ${clock(receipt, now)}${isHookOnly ? `; ${hookOnlyWords}` : ''}`, 'good'];
	const mayHaveArrived = handoff.unconfirmed || receiver?.agentLacks.includes('status');
	return ['First line', mayHaveArrived ? '? unconfirmed' : '✗ not delivered', 'faint'];
}

/** The handoff's state, then its two facts, each on a line of its own. */
export function factEntries(handoff: HandoffView, {now, verdicts}: ScreenState, receiver?: SessionView): Entry[] {
	const judged = verdicts[handoff.id];
	return [
		['Handoff', `${handoff.state}${handoff.archived ? ', archived' : ''}`, marks[handoff.state].tone],
		documentEntry(handoff),
		firstLineEntry(handoff, now, receiver),
		// A handoff's own row has its verdict with its document.
		['Verdict', receiver && judged && `${judged.verdict}, at ${clock(judged.at, now)}`],
		[handoff.carrying ? 'On its way' : 'Scribe', handoffProgress(handoff, now), 'busy'],
		['Failed', handoff.failure, 'bad'],
		['Source', handoff.sourceStop],
	];
}

export const forkEntries = (handoff: HandoffView): Entry[] => [
	['Goal', handoff.goal],
	['Fork used', describeUsage(handoff)],
];

function nameSource({source, cameFrom}: HandoffView, {overview}: ScreenState): string {
	if (cameFrom && !overview.sessions.some(({id}) => id === source)) return nameEnd(cameFrom) ?? '';
	return source ? sessionName(overview, source) : 'outside';
}

export const handoffEntries = (handoff: HandoffView, state: ScreenState): Entry[] => [
	...factEntries(handoff, state),
	...forkEntries(handoff),
	['From', `${nameSource(handoff, state)}, ${clock(handoff.createdAt, state.now)}`],
	['Sent to', nameEnd(handoff.sentTo)],
	['Receivers', handoff.receivers.map(id => sessionName(state.overview, id)).join(', ')],
];
