// What the detail pane says of a session.

import type {WorkView} from '../../features/work/item.js';
import {count} from '../../text/template.js';
import {clock} from '../../text/time.js';
import {truncate} from '../../text/width.js';
import {backgroundWords, contextUse, describeCompactions, describeOutOfReach} from '../../tracker/view-words.js';
import type {SessionView} from '../../tracker/views.js';
import {keyFor} from '../keys/keymap.js';
import {isInTouch} from '../state/machines.js';
import {type Row, sessionName} from '../state/rows.js';
import type {PullRequestPreview, ScreenState, SessionPreview} from '../state/state.js';
import {factEntries, forkEntries} from './handoff-details.js';
import {
	describeLineTokens,
	describeState,
	describeTokens,
	type Entry,
	listProblems,
	nameUnlistedSource,
	offerFork,
	shortPath,
	warnOfFilling,
} from './row-words.js';
import type {Tone} from './theme.js';

const checkTones: Record<string, Tone> = {passed: 'good', failed: 'bad', pending: 'busy', none: 'faint'};

function forgeEntries(forge: PullRequestPreview['forge'], now: number): Entry[] {
	if (!forge?.answer) return [];
	const {pr, unknown} = forge.answer;
	if (!pr) return [['PR', unknown ? `unknown: ${unknown}` : 'none', 'faint']];
	const pullRequest: Entry = ['PR', `#${pr.number}, ${pr.state.toLowerCase()}`];
	if (unknown) return [pullRequest, ['Checks', `unknown: ${unknown}`, 'faint']];
	const failing = pr.failing.length > 0 ? `: ${pr.failing.join(', ')}` : '';
	return [pullRequest, ['Checks', `${pr.checks}${failing}, at ${clock(forge.at, now)}`, checkTones[pr.checks]]];
}

/** What the detail pane says of a session's worktree and pull request. */
export function worktreeEntries(session: SessionView, {pullRequest, overview, now}: ScreenState): Entry[] {
	if (pullRequest?.session !== session.id || (session.status === 'ended' && !overview.folders[session.cwd])) return [];
	return [['Lands in', pullRequest.base], ...forgeEntries(pullRequest.forge, now)];
}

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
	if (session.status === 'ended' && session.unread && !session.cutOff) return `${word}, and has ended`;
	return session.agentLacks.includes('messages') ? `${word}: ${session.agent}, which takes no messages` : word;
}

function describeDirty(dirty: SessionPreview['dirty'] | undefined): string | undefined {
	if (dirty === undefined || dirty === null) return undefined;
	if (dirty === 'unknown') return 'changes unknown: git failed';
	return dirty > 0 ? count(dirty, 'dirty file') : 'clean';
}

/** The usual host, tmux, goes without saying. */
function describeHost({status, host, computer}: SessionView): string | undefined {
	if (computer) return `the computer ${computer}, which last reported this status`;
	if (status === 'ended' || status === 'starting' || host === 'tmux') return undefined;
	return host ?? 'a terminal outside Forkline';
}

function describeRequest({request, activity, waitingFor}: SessionView): string | null {
	if (!request) return activity ?? waitingFor;
	return request.questions ? request.summary : `${request.tool}: ${request.summary}`;
}

function describeAsking(session: SessionView, state: ScreenState): Entry[] {
	if (session.status !== 'waiting') return [];
	if (!isInTouch(session)) return [['Waiting', describeRequest(session)]];
	const place = describeOutOfReach(session);
	const attach = place ? `answer it ${place}` : `${keyFor(state, 'enter')} attaches`;
	const canAnswer = session.request && !session.computer;
	return [
		['Waiting', describeRequest(session), 'attention'],
		[
			'',
			canAnswer ? `${keyFor(state, 'answer')} shows it all, to answer; ${place ? 'or ' : ''}${attach}` : attach,
			'faint',
		],
	];
}

function queueEntries({queue = []}: Row, state: ScreenState): Entry[] {
	if (queue.length === 0) return [];
	const pause = queue.find(({paused}) => paused)?.reason;
	return [
		[
			'Queue',
			`${pause ?? count(queue.length, 'message')}; ${keyFor(state, 'queue')} changes it`,
			pause ? 'attention' : 'faint',
		],
		...queue.slice(0, 3).map(({text}, index): Entry => ['', `${index + 1}. ${truncate(text, 60)}`]),
	];
}

export function sessionEntries(session: SessionView, row: Row, state: ScreenState): Entry[] {
	const {source, status} = session;
	const {handoff} = row;
	const {branch, work} = state.overview.folders[session.cwd] ?? {};
	const {dirty, lastReply} = state.preview?.session === session.id && isInTouch(session) ? state.preview : {};
	const isFolderGone = state.view !== 'projects' && !state.overview.folders[session.cwd];
	const context = session.context && `context ${contextUse(session)}`;
	const from =
		source &&
		`${nameUnlistedSource(session, state.overview) ?? sessionName(state.overview, source.session)}, by ${source.via}, ${clock(session.createdAt, state.now)}`;
	const offer = offerFork(session, state);
	return [
		['Status', [describeStatus(session), context].filter(Boolean).join(' · '), describeState(session).mark.tone],
		...describeAsking(session, state),
		['Asks', session.asks, 'attention'],
		...queueEntries(row, state),
		[
			'No quota',
			offer && `${session.resets ? `resets ${session.resets}; ` : ''}${offer}, with no model needed`,
			'attention',
		],
		['Context', warnOfFilling(session, state), 'attention'],
		['When full', session.selfHandoff],
		['Compacted', describeCompactions(session)],
		['Error', session.error, 'bad'],
		['Trouble', listProblems(row).join(' · '), 'bad'],
		['Failed', !handoff?.failure && session.failure, 'bad'],
		['Doing', status === 'working' && session.activity],
		['Background', backgroundWords(session)],
		['Last reply', status !== 'waiting' && lastReply && truncate(lastReply, 200)],
		...(handoff ? factEntries(handoff, state, session) : []),
		['Branch', session.branch ?? (!isFolderGone && [branch, describeDirty(dirty)].filter(Boolean).join(', '))],
		...worktreeEntries(session, state),
		['Tokens', describeTokens([session.usage])],
		['In all', describeLineTokens(session, state.overview)],
		['From', from],
		['Went on as', session.successor && sessionName(state.overview, session.successor)],
		...(handoff ? forkEntries(handoff) : []),
		['Auto-clear', session.autoclear],
		...workEntries(work),
		['Began with', status === 'ended' && session.opening],
		['Folder', `${shortPath(session.cwd)}${isFolderGone ? ', which is gone' : ''}`],
		['Agent', session.agent !== state.overview.agents[0] && session.agent],
		['Model', session.model],
		['Mode', session.permissionMode],
		['Flags', session.claudeArgs.join(' ')],
		['Runs in', describeHost(session)],
		['Id', session.id, 'faint'],
	];
}
