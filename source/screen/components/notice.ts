// The lines above the footer. A notice goes on to say what came of the start, the fork or the messages that it announced.

import {printable} from '../../text/printable.js';
import {count} from '../../text/template.js';
import {truncate} from '../../text/width.js';
import type {HandoffView, MessageView, SessionView} from '../../tracker/views.js';
import {nameKeysInHint} from '../keys/hint-keys.js';
import {keyFor} from '../keys/keymap.js';
import {findLiveSession, findSession, listMarked} from '../state/addressee.js';
import {isInTouch} from '../state/machines.js';
import {readQueue} from '../state/queue.js';
import {sessionName} from '../state/rows.js';
import {type Notice, type ScreenState, type Sending, selectedRow} from '../state/state.js';
import {wrap, wrapError} from '../state/wrap.js';
import {describeLostMachines} from './row-words.js';
import {marks, type Span, type Tone} from './theme.js';

type News = {lines: Span[]} | {failure: Notice};

const tell = (text: string): News => ({lines: [{text}]});

/** Says which key to press, and on which row if the cursor is elsewhere. */
function advise(state: ScreenState, action: string, id: string, name: string, purpose: string): string {
	const row = selectedRow(state);
	const isSelected = state.mode.kind === 'browse' && (row?.id === id || row?.handoff?.id === id);
	return `Press ${keyFor(state, action)}${isSelected ? '' : ` on ${name}`} to ${purpose}`;
}

function findHandoffFailure(state: ScreenState, handoff: HandoffView): News | undefined {
	const {id, task, source, failure, receivers} = handoff;
	if (!failure) return undefined;
	const what = source ? `The fork of ${sessionName(state.overview, source)}` : `The handoff ${task}`;
	const rowName = findSession(state, receivers.at(-1))?.name ?? task;
	return {
		failure: {text: `${what} failed: ${failure}`, hint: advise(state, 'open', id, rowName, 'go on')},
	};
}

function findSessionFailure(state: ScreenState, started: SessionView): News | undefined {
	const {id, name, status, failure, error, outOfQuota} = findLiveSession(state, started);
	if (status === 'ended' && !failure) return tell(`${name} has ended`);
	const cause = status === 'ended' ? failure : error;
	if (!cause) return undefined;
	const purpose = status === 'ended' ? 'choose how to go on' : 'attach';
	const hint = outOfQuota
		? advise(state, 'fork', id, name, 'fork it to another agent')
		: advise(state, 'enter', id, name, purpose);
	return {failure: {text: `${name} failed: ${cause}`, hint}};
}

function followSession(state: ScreenState, id: string): News | undefined {
	const session = findSession(state, id);
	if (!session) return undefined;
	const handoff = state.overview.handoffs.findLast(each => each.id === session.handoff);
	return (handoff && findHandoffFailure(state, handoff)) ?? findSessionFailure(state, session);
}

function followFork(state: ScreenState, id: string, opens: boolean): News | undefined {
	const handoff = state.overview.handoffs.findLast(each => each.id === id);
	if (!handoff) return undefined;
	const failure = findHandoffFailure(state, handoff);
	if (failure) return failure;
	const source = handoff.source ? sessionName(state.overview, handoff.source) : handoff.task;
	const receiver = findSession(state, handoff.receivers.at(-1));
	if (receiver) return findSessionFailure(state, receiver) ?? tell(`Forked ${source} into ${receiver.name}`);
	if (handoff.archived) return tell(`The fork of ${source} was archived`);
	if (handoff.scribe) return tell(`Forking ${source}: writing the handoff`);
	if (handoff.carrying) return tell(`Forking ${source}: ${handoff.carrying}`);
	if (!handoff.documentExists) return tell(`The fork of ${source} has no handoff yet`);
	if (opens) return tell(`Forking ${source}: the handoff is written`);
	const advice = advise(state, 'view', id, handoff.task, `read it, or ${keyFor(state, 'open')} to open it`);
	return tell(`The handoff from ${source} is ready. ${advice}`);
}

type Outcome = {to: string; state: MessageView['state'] | 'refused' | 'sent'; reason?: string | null};

function findOutcome({overview}: ScreenState, sending: Sending): Outcome {
	const {to} = sending;
	if ('refusal' in sending) return {to, state: 'refused', reason: sending.refusal};
	const message = overview.messages.findLast(({id}) => id === sending.message);
	// Only the current project's messages are watched.
	if (!message) return {to, state: 'sent', reason: "and its project's Messages view says whether it was delivered"};
	return {to, state: message.state, reason: message.reason};
}

function describeOutcome({to, state, reason}: Outcome): Span {
	const {tone} = {...marks, refused: marks.failed, sent: marks.queued}[state];
	return {text: `Message to ${to}: ${reason ? `${state}, ${reason}` : state}`, tone};
}

const worstFirst: Outcome['state'][] = ['refused', 'failed', 'sent', 'queued', 'delivered'];

/** Each session gets a line. If that would crowd out the list, the last line counts those that fared best. */
function followSendings(state: ScreenState, sendings: Sending[]): News {
	const outcomes = sendings.map(sending => findOutcome(state, sending));
	const room = Math.max(2, Math.floor(state.size.rows / 4));
	if (outcomes.length <= room) return {lines: outcomes.map(describeOutcome)};
	const sorted = worstFirst.flatMap(word => outcomes.filter(outcome => outcome.state === word));
	const rest = sorted.slice(room - 1);
	const counts = worstFirst.flatMap(word => {
		const amount = rest.filter(outcome => outcome.state === word).length;
		return amount > 0 ? `${amount} ${word}` : [];
	});
	return {lines: [...sorted.slice(0, room - 1).map(describeOutcome), {text: `The others: ${counts.join(', ')}`}]};
}

/** Nothing, while the notice's own text is all that there is to say. */
function followNotice(state: ScreenState, {follows}: Notice): News | undefined {
	if (!follows) return undefined;
	if ('sendings' in follows) return followSendings(state, follows.sendings);
	if ('session' in follows) return followSession(state, follows.session);
	return followFork(state, follows.handoff, follows.opens);
}

const oneLine = ({size}: ScreenState, text: string, tone?: Tone): Span[] => [
	{text: truncate(printable(text), size.columns - 2), tone},
];

/** Warnings that last as long as their cause. They show whenever there is no notice. */
function warningLines(state: ScreenState): Span[][] {
	const {listingFailure} = state.overview;
	const sessions = (state.view === 'projects' ? state.projects : [state.overview]).flatMap(each => each.sessions);
	const lines: Span[][] = [];
	if (listingFailure) {
		lines.push(
			oneLine(state, `Could not list the running sessions: ${listingFailure}`, 'bad'),
			oneLine(state, 'Some may be missing here, and a status may be old'),
		);
	}
	for (const text of describeLostMachines(state.overview)) lines.push(oneLine(state, text, 'attention'));
	const [problem] = state.overview.incoming?.problems ?? [];
	if (problem && (state.view === 'handoffs' || selectedRow(state)?.offer))
		lines.push(oneLine(state, `What is shared may have changed: ${problem}`, 'attention'));
	const marked = listMarked(state).length;
	if (marked > 0 && state.mode.kind === 'browse' && state.view !== 'projects') {
		const keys = `Press ${keyFor(state, 'message')} to send one line to all, or ${keyFor(state, 'clear')} to unmark`;
		lines.push(oneLine(state, `${marked} marked. ${keys}`));
	}
	const cutOff = sessions.filter(session => session.cutOff && isInTouch(session)).length;
	if (cutOff > 0) {
		const amount = count(cutOff, 'session was', 'sessions were');
		lines.push(oneLine(state, `${amount} cut off. Press ${keyFor(state, 'resumeAll')} to resume`, 'attention'));
	}
	if (lines.length > 0) return lines;
	if (!state.offersSetup || state.mode.kind !== 'browse' || readQueue(state).length > 0) return [[]];
	return [
		oneLine(
			state,
			`Press ${keyFor(state, 'setup')} to give Forkline's plugin to sessions that you start yourself`,
			'faint',
		),
	];
}

function failureLines({text, hint = ''}: {text: string; hint?: string}, width: number): Span[][] {
	const cause = wrapError(text, width);
	return [
		...cause.map((line): Span[] => [{text: line, tone: 'bad'}]),
		...wrap(hint, width).map(line => [{text: line}]),
	];
}

/** The lines above the footer: at least one, and as many as an error's cause and hint need. */
export function noticeLines(state: ScreenState): Span[][] {
	const {notice, size, undo} = state;
	if (!notice) return warningLines(state);
	if (notice.failed) return failureLines(nameKeysInHint(state, notice), size.columns - 2);
	if (notice.isWhyNot) return [oneLine(state, notice.text, 'attention')];

	const news = followNotice(state, notice);
	if (news)
		return 'failure' in news
			? failureLines(nameKeysInHint(state, news.failure), size.columns - 2)
			: news.lines.map(({text, tone}) => oneLine(state, text, tone));
	const undoHint = notice.undoable && undo ? `. Press ${keyFor(state, 'undo')} to undo` : '';
	return [oneLine(state, notice.text + undoHint)];
}
