// The entry of every hook. It must be quick, and must never fail a turn.

import {readFileSync, writeSync} from 'node:fs';
import type {Agent} from '../agents/agent.js';
import type {HookEvent, HookReply} from '../agents/hooks.js';
import {getAgent} from '../agents/registry.js';
import {followCompaction, restorePart, startPreparing} from '../features/context/restore.js';
import {deliverMessages} from '../features/messages/deliver.js';
import {isFlagUp, isWakeAsked} from '../model/messages/inbox.js';
import {diskSpelling} from '../store/project.js';
import {settleAttentionLater} from '../store/workers.js';
import {useHomes} from '../system/home.js';
import {pause, waitUntil} from '../system/wait.js';
import {type Caller, findCaller} from '../tracker/caller.js';
import {reportReceipt} from './receipt.js';
import {report} from './report.js';
import {awaitAnswer, followDialog} from './request.js';
import {followStop} from './turn-end.js';

/** At each start and compaction, the agent sets up its watch of the bell anew, and a ring may go unheard for this many ms. */
const deafTime = 3000;

/** Takes what a turn should not wait for: recording its end, and delivering messages. */
async function workInBackground(caller: Caller, agent: Agent, event: HookEvent): Promise<void> {
	const {project, status} = caller;
	// At a launch's start, this hook runs beside the one that ties the process to its run.
	const run = status?.run ?? (event.kind === 'started' ? caller.launchRun : undefined) ?? caller.run;
	const jobs: Promise<void>[] = [];
	if (event.kind === 'stopped' && status) jobs.push(followStop(project, agent, status, event));
	if (event.kind === 'started' && event.cause === 'compact' && status) jobs.push(followCompaction(project, status));
	const hasWork = () => isFlagUp(project.store, run) || isWakeAsked(project.store, run);
	const isCalled = agent.doorbell && (await waitUntil(hasWork, event.kind === 'started' ? deafTime : 0, 100));
	if (agent.doorbell && isCalled) jobs.push(deliverMessages({...caller, run}, agent.doorbell));
	await Promise.all(jobs);
}

/** Before a compaction, the text is set on its way. After it, each of several hooks gives one part. */
async function restore({project, status}: Caller, agent: Agent, event: HookEvent, part: number): Promise<HookReply> {
	const count = (await agent.compaction?.())?.ownHooks;
	if (!count || status?.conversation !== event.conversation.id) return {};
	if (event.kind === 'compacting') startPreparing(project, status, count);
	return event.kind === 'started' ? {context: await restorePart(project, status, part, count)} : {};
}

/** The request is published first, and waits neither for tmux nor for the journal. */
async function holdRequest(caller: Caller, agent: Agent, input: string): Promise<void> {
	const answered = awaitAnswer(caller, agent, input);
	const followed = pause(0).then(() => followDialog(caller, answered));
	await Promise.all([answered, followed]);
}

/**
 * Live sessions of earlier builds call this too, so the arguments keep their meaning.
 * The role is `report`, `request` for a report that then waits for an answer, `allow`,
 * `receipt`, `restore` with the number of its part, or `courier` for the work in the background.
 */
async function runHook([role, state, settings, _event, agentName, part]: string[]): Promise<void> {
	const input = readFileSync(0, 'utf8');
	if (!state || !settings) return;
	useHomes(state, settings);
	if (role === 'receipt') return reportReceipt(input);

	const agent = getAgent(agentName);
	const hooks = await agent.hooks();
	const event = hooks.decode(input);
	if (!event) return;
	if (event.kind === 'tool') return void writeSync(1, hooks.encode(event, {allow: event.isOwn}));

	event.cwd = diskSpelling(event.cwd);
	const caller = findCaller(event.projectFolder ?? event.cwd, event.pid);
	if (role === 'courier') return workInBackground(caller, agent, event);
	if (role === 'restore')
		return void writeSync(1, hooks.encode(event, await restore(caller, agent, event, Number(part))));
	const reply = await report(caller, agent, event);
	if (role === 'request') return holdRequest(caller, agent, input);
	writeSync(1, hooks.encode(event, reply));
	// The dialog opens only once this hook has ended, so another process announces it.
	if (event.kind === 'request' && caller.status) settleAttentionLater(caller.project, caller.status.session);
}

export async function main(args: string[]): Promise<void> {
	try {
		await runHook(args);
	} catch (error) {
		process.stderr.write(`forkline: ${error}\n`);
	}
}
