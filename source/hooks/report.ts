import type {HookInput, HookReply} from '../agents/claude/hooks.js';
import {receiveMarker} from '../features/autoclear/test-marker.js';
import {findMarkedIds} from '../model/messages/envelope.js';
import {bellPath, isFlagUp, ring} from '../model/messages/inbox.js';
import {type RunStatus, writeRunStatus} from '../model/sessions/run-status.js';
import type {Project} from '../store/project.js';
import {contextBudget} from '../store/settings.js';
import {attempt} from '../system/files.js';
import type {Caller} from '../tracker/caller.js';

// Most hooks need the live file alone, so whatever reads the journal is imported where it is used.

type Handler = (project: Project, live: RunStatus, input: HookInput) => HookReply | Promise<HookReply>;

const setStatus = (project: Project, live: RunStatus, status: RunStatus['status'], more: Partial<RunStatus> = {}) =>
	writeRunStatus(project.store, {...live, status, waitingFor: undefined, signedOut: undefined, ...more});

async function noticeFor(project: Project, live: RunStatus, source = ''): Promise<string | undefined> {
	// A receiver has a handoff of its own to start from.
	if (live.expects || !['startup', 'clear', 'compact'].includes(source)) return undefined;
	const [{readJournal}, {isUnread, notesFor, startNotice}] = await Promise.all([
		import('../model/journal.js'),
		import('../tracker/notes.js'),
	]);
	const journal = readJournal(project);
	const session = journal.sessions[live.session];
	return session && notesFor(journal, session).some(isUnread) ? startNotice : undefined;
}

const handlers: Record<string, Handler> = {
	async SessionStart(project, live, {source}) {
		const context = await noticeFor(project, live, source);
		if (context) writeRunStatus(project.store, {...live, noticedAt: Date.now()});
		// This also makes the bell's file, which must exist to be watched.
		ring(project.store, live.run);
		return {watch: bellPath(project.store, live.run), context};
	},

	async UserPromptSubmit(project, live, {prompt = '', cwd}) {
		if (receiveMarker(prompt)) return {block: "Forkline's auto-clear test arrived."};
		const mayBeReceipt = !live.prompted || live.expects || findMarkedIds(prompt).length > 0;
		// The status comes first: a courier that saw a receipt while it was still idle would send into this turn.
		const working = setStatus(project, live, 'working', {prompted: true, promptedAt: Date.now(), nudging: undefined});
		const {notice, expects} = mayBeReceipt
			? await (await import('../features/fork/receipts.js')).takeReceipts(project, live, prompt)
			: {};
		if (live.expects && !expects) writeRunStatus(project.store, {...working, expects});
		// A courier must be waiting when this turn ends, since no hook fires if it is interrupted.
		if (isFlagUp(project.store, live.run)) ring(project.store, live.run);
		if (!live.expects || expects) return {notice};
		// The verdict is made at delivery, which may be long after the launch.
		return {
			notice,
			context: await (await import('../features/handoffs/verdict.js')).receiverContext(
				project,
				live.expects.handoff,
				cwd,
			),
		};
	},

	PermissionRequest(project, live, {tool_name: tool}) {
		setStatus(project, live, 'waiting', {
			waitingFor: tool === 'AskUserQuestion' ? 'a question' : `permission: ${tool}`,
		});
		return {};
	},

	async Stop(project, live, input) {
		const budget = live.nudging || live.nudged === 2 ? undefined : attempt(contextBudget);
		const nudge =
			budget && (await (await import('../features/autoclear/budget.js')).nudge(project, live, input, budget));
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
		await (await import('../tracker/runs.js')).endRun(project, live.session, live.run, {
			by: reason === 'other' ? 'lost' : 'user',
		});
		return {};
	},
};

/** Turns a hook's event into status, facts and receipts. */
export async function report(caller: Caller, input: HookInput): Promise<HookReply> {
	const event = input.hook_event_name;
	const same = caller.live?.process.pid === caller.pid && caller.live.conversation === input.session_id;
	const starting = event === 'SessionStart' && input.source !== 'compact';
	if (event === 'SessionEnd' && !same) return {};
	const live =
		same && !starting
			? caller.live
			: await (await import('../features/sessions/bind.js')).bindConversation(caller, input);
	return (live && (await handlers[event]?.(caller.project, live, input))) ?? {};
}
