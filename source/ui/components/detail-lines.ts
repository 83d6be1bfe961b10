import {homedir} from 'node:os';
import type {WorkView} from '../../features/work/item.js';
import {count} from '../../text/template.js';
import {clock} from '../../text/time.js';
import {truncate} from '../../text/width.js';
import type {HandoffView, MessageView, SessionView} from '../../tracker/views.js';
import {backgroundWords, contextUse, describeUsage, handoffProgress, hookOnlyWords} from '../../wording/states.js';
import {keyFor} from '../keys/keymap.js';
import {type Row, sessionName} from '../state/rows.js';
import type {ScreenState, SessionPreview} from '../state/state.js';
import {wrap} from '../state/wrap.js';
import {documentLines} from './document-pane.js';
import {describeLineTokens, describeState, describeTokens, listMishaps} from './session-words.js';
import {marks, type Span, type Tone} from './theme.js';
import {worktreeEntries} from './worktree-entries.js';

/** An entry with no value is left out. */
export type Entry = [label: string, value: string | null | undefined | false, tone?: Tone];

const shortPath = (path: string) => (path.startsWith(`${homedir()}/`) ? `~${path.slice(homedir().length)}` : path);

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
function factEntries(handoff: HandoffView, {now, verdicts}: ScreenState, receiver?: SessionView): Entry[] {
	const judged = verdicts[handoff.id];
	return [
		['Handoff', `${handoff.state}${handoff.archived ? ', archived' : ''}`, marks[handoff.state].tone],
		documentEntry(handoff),
		firstLineEntry(handoff, now, receiver),
		// A handoff's own row has its verdict with its document.
		['Verdict', receiver && judged && `${judged.verdict}, at ${clock(judged.at, now)}`],
		['Scribe', handoffProgress(handoff, now), 'busy'],
		['Failed', handoff.failure, 'bad'],
		['Source', handoff.sourceStop],
	];
}

const forkEntries = (handoff: HandoffView): Entry[] => [
	['Goal', handoff.goal],
	['Fork used', describeUsage(handoff)],
];

function workEntries(work: WorkView | null | undefined): Entry[] {
	if (!work) return [];
	const pullRequest = work.pr ? ` · PR #${work.pr}` : '';
	return [
		['Work item', `${work.id} · ${work.phase}${pullRequest}`],
		['Pending', work.pending.join(', ')],
	];
}

function describeStatus(session: SessionView): string {
	const {word} = describeState(session);
	return session.agentLacks.includes('messages') ? `${word}: ${session.agent}, which takes no messages` : word;
}

function describeDirty(dirty: SessionPreview['dirty'] | undefined): string | undefined {
	if (dirty === undefined || dirty === null) return undefined;
	if (dirty === 'unknown') return 'changes unknown: git failed';
	return dirty > 0 ? count(dirty, 'dirty file') : 'clean';
}

/** The usual host, tmux, goes without saying. */
function describeHost({status, host}: SessionView): string | undefined {
	if (status === 'ended' || status === 'starting' || host === 'tmux') return undefined;
	return host ?? 'a terminal outside Forkline';
}

function describeRequest({request, activity, waitingFor}: SessionView): string | null {
	if (!request) return activity ?? waitingFor;
	return request.questions ? request.summary : `${request.tool}: ${request.summary}`;
}

function describeAsking(session: SessionView, state: ScreenState): Entry[] {
	if (session.status !== 'waiting') return [];
	const attach = `${keyFor(state, 'enter')} attaches`;
	return [
		['Waiting', describeRequest(session), 'attention'],
		['', session.request ? `${keyFor(state, 'answer')} shows it all, to answer; ${attach}` : attach, 'faint'],
	];
}

function sessionEntries(session: SessionView, row: Row, state: ScreenState): Entry[] {
	const {source, status} = session;
	const {handoff} = row;
	const {branch, work} = state.overview.folders[session.cwd] ?? {};
	const {dirty, lastReply} = state.preview?.session === session.id ? state.preview : {};
	const isFolderGone = state.view !== 'projects' && !state.overview.folders[session.cwd];
	const context = session.context && `context ${contextUse(session)}`;
	const from =
		source &&
		`${sessionName(state.overview, source.session)}, by ${source.via}, ${clock(session.createdAt, state.now)}`;
	return [
		['Status', [describeStatus(session), context].filter(Boolean).join(' · '), describeState(session).mark.tone],
		...describeAsking(session, state),
		['Error', session.error, 'bad'],
		['Trouble', listMishaps(row).join(' · '), 'bad'],
		['Failed', !handoff?.failure && session.failure, 'bad'],
		['Doing', status === 'working' && session.activity],
		['Background', backgroundWords(session)],
		['Last reply', status !== 'waiting' && lastReply && truncate(lastReply, 200)],
		...(handoff ? factEntries(handoff, state, session) : []),
		['Branch', !isFolderGone && [branch, describeDirty(dirty)].filter(Boolean).join(', ')],
		...worktreeEntries(session, state),
		['Tokens', describeTokens([session.usage])],
		['Line', describeLineTokens(session, state.overview)],
		['From', from],
		['Went on as', session.successor && sessionName(state.overview, session.successor)],
		...(handoff ? forkEntries(handoff) : []),
		['Auto-clear', session.autoclear],
		...workEntries(work),
		['Began with', status === 'ended' && session.opening],
		['Folder', `${shortPath(session.cwd)}${isFolderGone ? ', which is gone' : ''}`],
		['Model', session.model],
		['Mode', session.permissionMode],
		['Flags', session.claudeArgs.join(' ')],
		['Runs in', describeHost(session)],
		['Id', session.id, 'faint'],
	];
}

const handoffEntries = (handoff: HandoffView, state: ScreenState): Entry[] => [
	...factEntries(handoff, state),
	...forkEntries(handoff),
	[
		'From',
		`${handoff.source ? sessionName(state.overview, handoff.source) : 'outside'}, ${clock(handoff.createdAt, state.now)}`,
	],
	['Receivers', handoff.receivers.map(id => sessionName(state.overview, id)).join(', ')],
];

const messageEntries = (message: MessageView, {overview, now}: ScreenState): Entry[] => [
	['State', `${message.state} ${clock(message.settledAt ?? message.queuedAt, now)}`, marks[message.state].tone],
	['Reason', message.reason, 'bad'],
	['Receipt', message.hookOnly && hookOnlyWords],
	['From', message.from],
	['To', sessionName(overview, message.to)],
	['Id', message.id, 'faint'],
	['Text', message.text],
];

const labelWidth = 11;

function rowEntries(row: Row, state: ScreenState): Entry[] {
	const {session, handoff, message, project} = row;
	if (session) return sessionEntries(session, row, state);
	if (handoff) return handoffEntries(handoff, state);
	return message ? messageEntries(message, state) : [['Folder', project && shortPath(project.root)]];
}

/** At most `room` lines. An entry that is cut short says so. */
export function detailLines(row: Row, state: ScreenState, width: number, room: number): Span[][] {
	const lines: Span[][] = [];
	for (const [label, value, tone] of rowEntries(row, state)) {
		const texts = value ? wrap(value, width - labelWidth) : [];
		const kept = texts.slice(0, room - lines.length);
		for (const [line, text] of kept.entries()) {
			const isCut = line === kept.length - 1 && kept.length < texts.length;
			lines.push([
				{text: (line === 0 ? label : '').padEnd(labelWidth), tone: 'faint'},
				{text: isCut ? `${truncate(text, width - labelWidth - 1).replace(/…$/, '')}…` : text, tone},
			]);
		}
	}
	if (!row.handoff || row.session) return lines;
	return [...lines, ...documentLines(row.handoff, state, width, room - lines.length)];
}
