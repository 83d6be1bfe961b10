import type {Agent} from '../../agents/agent.js';
import type {HookEventOf} from '../../agents/hooks.js';
import {readJournal, record} from '../../model/journal.js';
import type {RunStatus} from '../../model/sessions/run-status.js';
import type {Project} from '../../store/project.js';
import {budgetLevel} from '../../store/settings.js';
import {isAlive} from '../../system/process.js';
import {waitUntil} from '../../system/wait.js';
import {count} from '../../text/template.js';
import {isActive, readOptIn} from './opt-in.js';

type Stopped = HookEventOf<'stopped'>;
type Budget = Parameters<typeof budgetLevel>[0];

/** The size of the context at the end of this turn. */
async function readUsage(agent: Agent, {promptedAt = 0}: RunStatus, {conversation, reply}: Stopped) {
	if (!agent.transcripts || !conversation.transcript) return undefined;
	const transcript = (await agent.transcripts()).open(conversation.transcript);
	const endsWith = (text: string) => {
		const last = transcript.lastEvent(({kind}) => kind === 'reply' || kind === 'call' || kind === 'result');
		return last?.kind === 'reply' && last.at >= promptedAt && text.includes(last.text.trim().slice(0, 100));
	};
	// The transcript is written a moment after the hook starts.
	if (reply) await waitUntil(() => endsWith(reply), 1500, 40);
	const usage = transcript.lastEvent(({kind}) => kind === 'usage');
	return usage?.kind === 'usage' ? usage : undefined;
}

export async function measureContext(project: Project, agent: Agent, status: RunStatus, event: Stopped): Promise<void> {
	const usage = await readUsage(agent, status, event);
	if (!usage?.tokens) return;
	const window = event.window ?? usage.window;
	record(project, {type: 'session.measured', session: status.session, tokens: usage.tokens, window});
}

/** Suggests a handoff once past the budget, and once more at a quarter over. It never writes one. */
export async function nudgePastBudget(
	project: Project,
	agent: Agent,
	status: RunStatus,
	event: Stopped,
	budget: Budget,
) {
	const tokens = (await readUsage(agent, status, event))?.tokens ?? 0;
	const level = budgetLevel(budget, tokens, event.window);
	if (level <= (status.nudged ?? 0)) return undefined;
	const session = readJournal(project).sessions[status.session];
	const isBeingCleared = session?.autoclear && isAlive(session.autoclear.worker);
	if (!session || isBeingCleared) return undefined;
	record(project, {type: 'session.nudged', session: session.id, level});
	const fact = `Forkline: this conversation holds ${count(tokens, 'token')}, ${level > 1 ? 'a quarter or more over' : 'past'} its context budget.`;
	const suggestion = isActive(readOptIn(session.cwd))
		? 'Auto-clear is on. If work remains, save a handover note with handover_put and set clear to true, then end your turn.'
		: 'Suggest a handoff to the user, by /forkline:handoff or /forkline:fork. If they have asked you to hand over by yourself, save a note with handover_put.';
	return {level, context: `${fact} ${suggestion}`};
}
