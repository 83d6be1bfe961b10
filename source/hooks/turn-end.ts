// What follows the end of a turn. For one that did not fail, this runs in the background.
import type {Agent} from '../agents/agent.js';
import type {HookEventOf} from '../agents/hook-event.js';
import {recordTurnEnd} from '../features/attention/turn-end.js';
import {countUsage} from '../features/attention/usage.js';
import {measureContext} from '../features/autoclear/budget.js';
import {changeRunStatus, type RunStatus} from '../model/sessions/run-status.js';
import type {Project} from '../store/project.js';
import {observe} from '../tracker/observe.js';

export async function followStop(project: Project, agent: Agent, status: RunStatus, event: HookEventOf<'stopped'>) {
	await Promise.all([
		recordTurnEnd(project, status, {reply: event.reply}),
		// The measuring waits until the transcript holds the last reply, which the count needs too.
		measureContext(project, agent, status, event).then(() => countUsage(project, status.session)),
		observe(project, status.session, {permissionMode: event.permissionMode}),
	]);
}

export async function reportFailure(project: Project, status: RunStatus, {error, signedOut}: HookEventOf<'failed'>) {
	changeRunStatus(project.store, status, {status: 'idle', signedOut, error: error.slice(0, 500)});
	await recordTurnEnd(project, status, {error});
	await countUsage(project, status.session);
}
