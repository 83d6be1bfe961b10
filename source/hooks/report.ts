import type {HookInput, HookReply} from '../claude/hook-input.js';
import {bellPath, isFlagUp, ring} from '../messages/doorbell.js';
import {type Live, writeLive} from '../sessions/live.js';
import type {Project} from '../store/project.js';
import {endRun} from '../tracker/runs.js';
import {bind} from './bind.js';
import type {Caller} from './caller.js';
import {deferred} from './deferred.js';
import {takeReceipts} from './receipts.js';

type Handler = (project: Project, live: Live, input: HookInput) => HookReply | Promise<HookReply>;

const setStatus = (project: Project, live: Live, status: Live['status'], more: Partial<Live> = {}) =>
	writeLive(project.store, {...live, status, waitingFor: undefined, signedOut: undefined, ...more});

const handlers: Record<string, Handler> = {
	SessionStart(project, live) {
		ring(project.store, live.run);
		return {watch: bellPath(project.store, live.run)};
	},

	async UserPromptSubmit(project, live, {prompt = '', cwd}) {
		const {notice, expects} = await takeReceipts(project, live, prompt);
		setStatus(project, live, 'working', {prompted: true, expects});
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

	Stop(project, live) {
		setStatus(project, live, 'idle');
		return {};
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
