// Measures a session's context as each turn ends, and acts on its budget: by a reminder, or by a handoff.

import type {Agent} from '../../agents/agent.js';
import type {HookEventOf} from '../../agents/hooks.js';
import {getHandoff} from '../../model/handoffs/handoff.js';
import {changeJournal, readJournal, record} from '../../model/journal.js';
import {isNearCompaction} from '../../model/sessions/attention.js';
import {type RunStatus, readRunStatus} from '../../model/sessions/run-status.js';
import type {Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {budgetLevel, contextBudget, limitInTokens, whenFull} from '../../store/settings.js';
import {startWorker} from '../../store/workers.js';
import {attempt} from '../../system/files.js';
import {isAlive} from '../../system/process.js';
import {waitUntil} from '../../system/wait.js';
import {count} from '../../text/template.js';
import {canAutoclear} from '../autoclear/opt-in.js';

type Stopped = HookEventOf<'stopped'>;
type Budget = Parameters<typeof budgetLevel>[0];

/** In milliseconds: how long a hook waits for the transcript, which is written a moment after the hook starts. */
const patience = {holdingTurn: 1500, inBackground: 10_000};

/** The size of the context at the end of this turn. */
async function readUsage(
	{store}: Project,
	agent: Agent,
	{run, promptedAt = 0}: RunStatus,
	{conversation, reply}: Stopped,
	limit: number,
) {
	if (!agent.transcripts || !conversation.transcript) return undefined;
	const transcript = (await agent.transcripts()).open(conversation.transcript);
	const endsWith = (text: string) => {
		const last = transcript.lastEvent(({kind}) => kind === 'reply' || kind === 'call' || kind === 'result');
		return last?.kind === 'reply' && last.at >= promptedAt && text.includes(last.text.trim().slice(0, 100));
	};
	const hasGoneOn = () => {
		const present = readRunStatus(store, run);
		return !present || (present.promptedAt ?? 0) > promptedAt;
	};
	if (reply) await waitUntil(() => endsWith(reply) || hasGoneOn(), limit, 40);
	const usage = transcript.lastEvent(({kind}) => kind === 'usage');
	return usage?.kind === 'usage' ? usage : undefined;
}

export async function measureContext(project: Project, agent: Agent, status: RunStatus, event: Stopped): Promise<void> {
	await (await agent.mod?.())?.waitForMeasure(project.store, status);
	const usage = await readUsage(
		project,
		agent,
		status,
		event,
		agent.doorbell ? patience.inBackground : patience.holdingTurn,
	);
	const session = readJournal(project).sessions[status.session];
	if (!usage?.tokens || !session) return;
	const {tokens, model} = usage;
	const window = event.window ?? usage.window;
	const compaction = await agent.compaction?.();
	const compactsAt = attempt(() => compaction?.findPoint({store: project.store, status, session, window, model}));
	// A session that hands off to itself needs nobody for that.
	const isNear = isNearCompaction({tokens, compactsAt}) && whenFull() !== 'handoff';
	record(project, {
		type: 'session.measured',
		session: session.id,
		tokens,
		window,
		compactsAt,
		isNear: isNear || undefined,
	});
}

/** Suggests a handoff once past the budget, and once more at a quarter over. It never writes one. */
export async function nudgePastBudget(
	project: Project,
	agent: Agent,
	status: RunStatus,
	event: Stopped,
	budget: Budget,
) {
	const tokens = (await readUsage(project, agent, status, event, patience.holdingTurn))?.tokens ?? 0;
	const level = budgetLevel(budget, tokens, event.window);
	if (level <= (status.nudged ?? 0)) return undefined;
	const session = readJournal(project).sessions[status.session];
	const isBeingCleared = session?.autoclear && isAlive(session.autoclear.worker);
	if (!session || isBeingCleared) return undefined;
	record(project, {type: 'session.nudged', session: session.id, level});
	const fact = `Forkline: this conversation holds ${count(tokens, 'token')}, ${level > 1 ? 'a quarter or more over' : 'past'} its context budget.`;
	const suggestion = (await canAutoclear(project, session))
		? 'Auto-clear is on. If work remains, save a handover note with handover_put and set clear to true, then end your turn.'
		: 'Suggest a handoff to the user, by /forkline:handoff or /forkline:fork. If they have asked you to hand over by yourself, save a note with handover_put.';
	return {level, context: `${fact} ${suggestion}`};
}

/** With no `contextBudget`, the budget is this share of the point at which the agent compacts. */
const usualShare = 0.9;

function findBudget({context}: Session): number | undefined {
	const budget = attempt(contextBudget);
	const own = budget && limitInTokens(budget, context?.window);
	return own ?? (context?.compactsAt && usualShare * context.compactsAt);
}

/** Call it once the turn that has ended is measured. */
export async function handOffIfFull(project: Project, status: RunStatus, event: Stopped): Promise<void> {
	// An agent that works in the background will report to this conversation, in a later turn.
	if (whenFull() !== 'handoff' || event.background.some(({type}) => type !== 'shell')) return;
	await changeJournal(project, ({sessions}) => {
		const session = sessions[status.session];
		const budget = session && findBudget(session);
		if (!session?.run || !budget || (session.context?.tokens ?? 0) <= budget) return;
		const {handingOff: last, autoclear} = session;
		const isBusy = [last, autoclear].some(each => each && !each.outcome && isAlive(each.worker));
		// Only the user's next turn can lead to another handoff, so that nothing goes round by itself.
		if (isBusy || last?.isFinal || (session.isInPlace && status.isOnFirstLine)) return;
		const turn = {session: session.id, promptedAt: status.promptedAt ?? 0, hasSchedule: event.hasSchedule ?? false};
		const worker = startWorker(project, {job: 'hand-off', budget, ...turn});
		const superseded = getHandoff(readJournal(project), last?.handoff);
		if (superseded?.receivers.length === 0)
			record(project, {type: 'handoff.archived', handoff: superseded.id, archived: true});
		record(project, {type: 'session.handing-off', session: session.id, worker});
	});
}
