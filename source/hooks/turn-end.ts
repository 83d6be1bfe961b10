// What follows the end of a turn. For one that did not fail, this runs in the background, where the agent has such hooks.

import type {Agent} from '../agents/agent.js';
import type {HookEventOf} from '../agents/hooks.js';
import {tellAttached} from '../features/attention/tell.js';
import {recordTurnEnd} from '../features/attention/turn-end.js';
import {countUsage} from '../features/attention/usage.js';
import {handOffIfFull, measureContext} from '../features/context/budget.js';
import {readJournal} from '../model/journal.js';
import {changeRunStatus, type RunStatus, readRunStatus} from '../model/sessions/run-status.js';
import type {Project} from '../store/project.js';
import {settleAttentionLater} from '../store/workers.js';
import {waitUntil} from '../system/wait.js';
import {observe} from '../tracker/observe.js';

/** The hook that reports the stop runs beside this one, and may make the turn go on. */
async function tellWhenIdle({store}: Project, {run, promptedAt}: RunStatus): Promise<void> {
	await waitUntil(() => {
		const present = readRunStatus(store, run);
		return present?.status === 'idle' || present?.promptedAt !== promptedAt;
	}, 2000);
	await tellAttached();
}

async function followMeasure(project: Project, status: RunStatus, event: HookEventOf<'stopped'>): Promise<void> {
	await handOffIfFull(project, status, event);
	await countUsage(project, status.session);
	if (readJournal(project).sessions[status.session]?.nearlyFull === 'unseen') await tellWhenIdle(project, status);
}

export async function followStop(project: Project, agent: Agent, status: RunStatus, event: HookEventOf<'stopped'>) {
	await Promise.all([
		recordTurnEnd(project, status, {reply: event.reply}).then(() => tellWhenIdle(project, status)),
		// The measuring waits until the transcript holds the last reply, which the count needs too.
		measureContext(project, agent, status, event).then(() => followMeasure(project, status, event)),
		observe(project, status.session, {permissionMode: event.permissionMode, effort: event.effort}),
	]);
}

/** For a hook that the turn waits for. The session is idle only once this is nearly done. */
export async function endTurn(project: Project, agent: Agent, status: RunStatus, event: HookEventOf<'stopped'>) {
	const {reply} = event;
	const setIdle = () => changeRunStatus(project.store, status, {status: 'idle', stoppedAt: Date.now()});
	// A turn with no reply may have failed, which the transcript shows only after this hook.
	if (!reply) {
		setIdle();
		return settleAttentionLater(project, status.session);
	}
	try {
		await measureContext(project, agent, status, event);
		await Promise.all([countUsage(project, status.session), recordTurnEnd(project, status, {reply})]);
	} finally {
		setIdle();
	}
	await handOffIfFull(project, status, event);
	await tellAttached();
}

export async function reportFailure(project: Project, status: RunStatus, event: HookEventOf<'failed'>) {
	const {error, signedOut, outOfQuota} = event;
	changeRunStatus(project.store, status, {status: 'idle', signedOut, outOfQuota, error: error.slice(0, 500)});
	await recordTurnEnd(project, status, {error, outOfQuota});
	await tellAttached();
	await countUsage(project, status.session);
}
