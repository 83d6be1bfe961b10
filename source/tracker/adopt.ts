import {basename} from 'node:path';
import type {RunningProcess} from '../agents/claude/running.js';
import {changeJournal, type Fact, type Journal, readJournal, record} from '../model/journal.js';
import {freeName} from '../model/sessions/names.js';
import {runningSessions, runOfPid, sessionOfConversation} from '../model/sessions/session.js';
import type {Project} from '../store/project.js';
import {newId} from '../system/ids.js';
import {findProcess} from '../system/process.js';
import {printable} from '../text/printable.js';
import {isWithin} from '../text/time.js';
import {agentOf, type RunningCache} from './running-cache.js';

/** How long a run of ours may take to say through its own hook who it is. */
const bindAllowance = 10_000;

function factsFor(journal: Journal, census: RunningCache, agent: RunningProcess): Fact[] {
	const process = findProcess(agent.pid);
	if (!process || !agent.sessionId) return [];
	const conversation = {id: agent.sessionId};
	const running = runningSessions(journal);
	const holder = running.find(({run}) => run && agentOf(census, run) === agent);
	if (holder?.run?.hooked || (holder?.run?.bound && holder.conversations[0]?.id === conversation.id)) return [];
	const mayBeOurs = running.some(
		({run, cwd}) => run && !run.bound && cwd === agent.cwd && isWithin(bindAllowance, run.startedAt, Date.now()),
	);
	if (mayBeOurs) return [];
	const known = holder?.run && !holder.run.bound ? holder : sessionOfConversation(journal, conversation.id);
	// It is open twice, or its process is on the way out and was already recorded as ended.
	if (known && known !== holder && (known.run || known.changedAt > agent.startedAt)) return [];
	const session = known?.id ?? newId();
	const run = holder?.run?.id ?? runOfPid(agent.pid);
	const address = agent.id ? ({host: 'background', job: agent.id} as const) : undefined;
	const bound: Fact = {type: 'run.bound', session, run, process, conversation, address, hooked: false};
	if (known) return [bound];
	const name = freeName(journal, printable(agent.name || basename(agent.cwd)));
	return [{type: 'session.created', session, name, cwd: agent.cwd, args: []}, bound];
}

/** Records the live sessions that no hook has reported: those started elsewhere, or with hooks turned off. */
export async function adopt(project: Project, census: RunningCache): Promise<void> {
	const journal = readJournal(project);
	if (!census.agents.some(agent => factsFor(journal, census, agent).length > 0)) return;
	await changeJournal(project, () => {
		for (const agent of census.agents) record(project, ...factsFor(readJournal(project), census, agent));
	});
}
