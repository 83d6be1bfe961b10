import type {HookInput, HookReply} from '../claude/hook-input.js';
import {bellPath, isFlagUp, ring} from '../messages/doorbell.js';
import {type Live, writeLive} from '../sessions/live.js';
import {attempt} from '../store/files.js';
import type {Project} from '../store/project.js';
import {contextBudget} from '../store/settings.js';
import {receiveMarker} from '../terminals/marker.js';
import type {Caller} from '../tracker/caller.js';
import {readJournal} from '../tracker/journal.js';
import {isUnread, notesFor, startNotice} from '../tracker/notes.js';
import {endRun} from '../tracker/runs.js';
import {bind} from './bind.js';
import {deferred} from './deferred.js';
import {takeReceipts} from './receipts.js';

type Handler = (project: Project, live: Live, input: HookInput) => HookReply | Promise<HookReply>;

const setStatus = (project: Project, live: Live, status: Live['status'], more: Partial<Live> = {}) =>
	writeLive(project.store, {...live, status, waitingFor: undefined, signedOut: undefined, ...more});

function hasNoteWaiting(project: Project, live: Live, source = ''): boolean {
	// A receiver has a handoff of its own to start from.
	if (live.expects || !['startup', 'clear', 'compact'].includes(source)) return false;
	const journal = readJournal(project);
	const session = journal.sessions[live.session];
	return session !== undefined && notesFor(journal, session).some(isUnread);
}

const handlers: Record<string, Handler> = {
	SessionStart(project, live, {source}) {
		const waiting = hasNoteWaiting(project, live, source);
		if (waiting) writeLive(project.store, {...live, noticedAt: Date.now()});
		ring(project.store, live.run);
		return {watch: bellPath(project.store, live.run), context: waiting ? startNotice : undefined};
	},

	async UserPromptSubmit(project, live, {prompt = '', cwd}) {
		if (receiveMarker(prompt)) return {block: "Forkline's auto-clear test arrived."};
		const {notice, expects} = await takeReceipts(project, live, prompt);
		setStatus(project, live, 'working', {prompted: true, promptedAt: Date.now(), nudging: undefined, expects});
		// A courier must be waiting when this turn ends, since no hook fires if it is interrupted.
		if (isFlagUp(project.store, live.run)) ring(project.store, live.run);
		if (!live.expects || expects) return {notice};
		// The verdict is made at delivery, which may be long after the launch.
		return {notice, context: await (await deferred('verdict')).receiverContext(project, live.expects.handoff, cwd)};
	},

	PermissionRequest(project, live, {tool_name: tool}) {
		setStatus(project, live, 'waiting', {
			waitingFor: tool === 'AskUserQuestion' ? 'a question' : `permission: ${tool}`,
		});
		return {};
	},

	async Stop(project, live, input) {
		const budget = live.nudging || live.nudged === 2 ? undefined : attempt(contextBudget);
		const nudge = budget && (await (await deferred('context')).nudge(project, live, input, budget));
		if (nudge) setStatus(project, live, 'working', {nudged: nudge.level, nudging: true});
		else setStatus(project, live, 'idle', {stoppedAt: Date.now(), nudging: undefined});
		return {context: nudge?.context};
	},

	StopFailure(project, live, {error}) {
		setStatus(project, live, 'idle', {signedOut: error === 'authentication_failed'});
		return {};
	},

	async SessionEnd(project, live, {reason}) {
		// After these two, the same process goes on with another conversation.
		if (reason === 'clear' || reason === 'resume') return {};
		await endRun(project, live.session, live.run, {by: reason === 'other' ? 'lost' : 'user'});
		return {};
	},
};

/** Turns a hook's event into status, facts and receipts. */
export async function report(caller: Caller, input: HookInput): Promise<HookReply> {
	const event = input.hook_event_name;
	const same = caller.live?.process.pid === caller.pid && caller.live.conversation === input.session_id;
	const starting = event === 'SessionStart' && input.source !== 'compact';
	if (event === 'SessionEnd' && !same) return {};
	const live = same && !starting ? caller.live : await bind(caller, input);
	return (live && (await handlers[event]?.(caller.project, live, input))) ?? {};
}
