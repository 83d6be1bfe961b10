import {homedir} from 'node:os';
import type {WorkView} from '../../features/work/item.js';
import {count} from '../../text/template.js';
import {clock} from '../../text/time.js';
import {truncate} from '../../text/width.js';
import type {HandoffView, MessageView, SessionView} from '../../tracker/views.js';
import {contextUse, handoffProgress, statusWord} from '../../wording/states.js';
import {type Row, sessionNamed} from '../state/rows.js';
import type {ScreenState} from '../state/state.js';
import {wrap} from '../state/wrap.js';
import {marks, type Span, type Tone} from './theme.js';

/** An entry with no value is left out. */
type Entry = [label: string, value: string | null | undefined | false, tone?: Tone];

const shortPath = (path: string) => (path.startsWith(`${homedir()}/`) ? `~${path.slice(homedir().length)}` : path);

/** The two facts, each on a line of its own. For a receiver, the receipt is that receiver's. */
function factEntries(handoff: HandoffView, {now, verdicts}: ScreenState, session?: SessionView): Entry[] {
	const [receiver, agent] = [session?.id, session && session.agent !== 'claude'];
	const judged = verdicts[handoff.id];
	const receipt = receiver ? handoff.receipts[receiver] : Object.values(handoff.receipts)[0];
	const gone = handoff.firstLineDelivered || handoff.generation !== null;
	return [
		['Handoff', `${handoff.state}${handoff.archived ? ', archived' : ''}`, marks[handoff.state].tone],
		handoff.documentExists
			? ['Document', '✓ exists', 'good']
			: ['Document', gone ? '✗ gone' : '✗ not written yet', gone ? 'bad' : 'faint'],
		receipt
			? ['First line', `✓ delivered ${clock(receipt, now)}`, 'good']
			: ['First line', handoff.unconfirmed || agent ? '? unconfirmed' : '✗ not delivered', 'faint'],
		['Verdict', judged && `${judged.verdict}, at ${clock(judged.at, now)}`],
		['Scribe', handoffProgress(handoff, now), 'busy'],
		['Failed', handoff.failure, 'bad'],
		['Goal', handoff.goal],
	];
}

const workEntries = (work: WorkView | undefined): Entry[] =>
	work
		? [
				['Work item', `${work.id} · ${work.phase}${work.pr ? ` · PR #${work.pr}` : ''}`],
				['Pending', work.pending.join(', ')],
			]
		: [];

function sessionEntries(session: SessionView, handoff: HandoffView | undefined, state: ScreenState): Entry[] {
	const {source, status} = session;
	const {branch, work} = state.overview.folders[session.cwd] ?? {};
	const {dirty, lastReply} = state.glance?.session === session.id ? state.glance : {};
	return [
		[
			'Status',
			session.agent === 'claude'
				? statusWord(session)
				: `${statusWord(session)}: ${session.agent}, which takes no messages`,
			marks[status].tone,
		],
		['Waiting', session.waitingFor, 'attention'],
		['Failed', !handoff?.failure && session.failure, 'bad'],
		[
			'From',
			source &&
				`${sessionNamed(state.overview, source.session)}, by ${source.via}, ${clock(session.createdAt, state.now)}`,
		],
		['Went on as', session.successor && sessionNamed(state.overview, session.successor)],
		...(handoff ? factEntries(handoff, state, session) : []),
		['Context', session.context && `${count(session.context.tokens, 'token')}, ${contextUse(session)}`],
		['Auto-clear', session.autoclear],
		...workEntries(work),
		[
			'Branch',
			[branch, dirty === undefined ? '' : dirty > 0 ? count(dirty, 'dirty file') : 'clean'].filter(Boolean).join(', '),
		],
		['Last reply', lastReply && truncate(lastReply, 120)],
		['Began with', status === 'ended' && session.opening],
		['Folder', shortPath(session.cwd)],
		['Flags', session.claudeArgs.join(' ')],
		[
			'Runs in',
			status !== 'ended' &&
				status !== 'starting' &&
				session.host !== 'tmux' &&
				(session.host ?? 'a terminal outside Forkline'),
		],
		['Id', session.id, 'faint'],
	];
}

const handoffEntries = (handoff: HandoffView, state: ScreenState): Entry[] => [
	...factEntries(handoff, state),
	[
		'From',
		`${handoff.source ? sessionNamed(state.overview, handoff.source) : 'outside'}, ${clock(handoff.createdAt, state.now)}`,
	],
	['Receivers', handoff.receivers.map(id => sessionNamed(state.overview, id)).join(', ')],
	['Path', shortPath(handoff.path)],
	['Id', handoff.id, 'faint'],
];

const messageEntries = (message: MessageView, {overview, now}: ScreenState): Entry[] => [
	['State', `${message.state} ${clock(message.settledAt ?? message.queuedAt, now)}`, marks[message.state].tone],
	['Reason', message.reason, 'bad'],
	['From', message.from],
	['To', sessionNamed(overview, message.to)],
	['Id', message.id, 'faint'],
	['Text', message.text],
];

const labelWidth = 11;

function entriesOf({session, handoff, message, project}: Row, state: ScreenState): Entry[] {
	if (session) return sessionEntries(session, handoff, state);
	if (handoff) return handoffEntries(handoff, state);
	return message ? messageEntries(message, state) : [['Folder', project && shortPath(project.root)]];
}

/** At most `room` lines. An entry that is cut short says so. */
export function detailLines(row: Row, state: ScreenState, width: number, room: number): Span[][] {
	const lines: Span[][] = [];
	for (const [label, value, tone] of entriesOf(row, state)) {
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
	return lines;
}
