import type {HookInput} from '../../agents/claude/hooks.js';
import {lastEvent} from '../../agents/claude/transcript.js';
import {readJournal, record} from '../../model/journal.js';
import type {RunStatus} from '../../model/sessions/run-status.js';
import {budgetLevel} from '../../store/budget-setting.js';
import type {Project} from '../../store/project.js';
import {isAlive} from '../../system/process.js';
import {waitUntil} from '../../system/wait.js';
import {count} from '../../text/template.js';
import {isActive, readOptIn} from './opt-in.js';

/** The size of the context at the end of this turn. The transcript is written a moment after the hook starts. */
async function tokensUsed(
	{transcript_path: path = '', last_assistant_message: reply = ''}: HookInput,
	since = 0,
): Promise<number | undefined> {
	const caughtUp = () => {
		const last = lastEvent(path, ({kind}) => kind === 'reply' || kind === 'call' || kind === 'result');
		return last?.kind === 'reply' && last.at >= since && reply.includes(last.text.trim().slice(0, 100));
	};
	if (reply) await waitUntil(caughtUp, 1500, 40);
	const usage = lastEvent(path, ({kind}) => kind === 'usage');
	return usage?.kind === 'usage' ? usage.tokens : undefined;
}

export async function measure(project: Project, live: RunStatus, input: HookInput): Promise<void> {
	const tokens = await tokensUsed(input, live.promptedAt);
	if (tokens)
		record(project, {
			type: 'session.measured',
			session: live.session,
			tokens,
			window: input.context_window?.context_window_size,
		});
}

/** Suggests a handoff once past the budget, and once more at a quarter over. It never writes one. */
export async function nudge(
	project: Project,
	live: RunStatus,
	input: HookInput,
	budget: Parameters<typeof budgetLevel>[0],
) {
	const tokens = (await tokensUsed(input, live.promptedAt)) ?? 0;
	const level = budgetLevel(budget, tokens, input.context_window?.context_window_size);
	if (level <= (live.nudged ?? 0)) return undefined;
	const session = readJournal(project).sessions[live.session];
	if (!session || (session.autoclear && isAlive(session.autoclear.worker))) return undefined;
	record(project, {type: 'session.nudged', session: session.id, level});
	const fact = `Forkline: this conversation holds ${count(tokens, 'token')}, ${level > 1 ? 'a quarter or more over' : 'past'} its context budget.`;
	const suggestion = isActive(readOptIn(session.cwd))
		? 'Auto-clear is on. If work remains, save a handover note with handover_put and set clear to true, then end your turn.'
		: 'Suggest a handoff to the user, by /forkline:handoff or /forkline:fork. If they have asked you to hand over by yourself, save a note with handover_put.';
	return {level, context: `${fact} ${suggestion}`};
}
