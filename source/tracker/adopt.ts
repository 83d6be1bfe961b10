import {basename} from 'node:path';
import {changeJournal, type Fact, type Journal, readJournal, record} from '../model/journal.js';
import {freeName} from '../model/sessions/names.js';
import {runningSessions, runOfPid, type Session, sessionOfConversation} from '../model/sessions/session.js';
import type {Project} from '../store/project.js';
import {newId} from '../system/ids.js';
import {findProcess} from '../system/process.js';
import {printable} from '../text/printable.js';
import {isWithin} from '../text/time.js';
import {findListed, type ListedProcess, type RunningCache} from './running-cache.js';

/** How long a run of ours may take to say through its own hook who it is. */
const bindAllowance = 10_000;

const isLaunchingIn = (folder: string, {run, cwd}: Session) =>
	run !== undefined && !run.bound && cwd === folder && isWithin(bindAllowance, run.startedAt, Date.now());

/** What must be recorded for the journal to know a listed process; nothing if it does already. */
function adoptionFacts(journal: Journal, cache: RunningCache, listed: ListedProcess): Fact[] {
	const process = findProcess(listed.pid);
	if (!process || !listed.sessionId) return [];
	const conversation = {id: listed.sessionId};
	const running = runningSessions(journal);

	const holder = running.find(({run}) => run && findListed(cache, run) === listed);
	const isUpToDate = holder?.run?.bound && holder.conversations[0]?.id === conversation.id;
	if (holder?.run?.hooked || isUpToDate) return [];
	if (running.some(session => isLaunchingIn(listed.cwd, session))) return [];

	const known = holder?.run && !holder.run.bound ? holder : sessionOfConversation(journal, conversation.id);
	// It is open twice, or its process is on the way out and was already recorded as ended.
	if (known && known !== holder && (known.run || known.changedAt > listed.startedAt)) return [];

	const session = known?.id ?? newId();
	const run = holder?.run?.id ?? runOfPid(listed.pid);
	const address = listed.id ? ({host: 'background', job: listed.id} as const) : undefined;
	const bound: Fact = {type: 'run.bound', session, run, process, conversation, address, hooked: false};
	if (known) return [bound];
	const name = freeName(journal, printable(listed.name || basename(listed.cwd)));
	return [{type: 'session.created', session, name, cwd: listed.cwd, args: [], agent: listed.agent}, bound];
}

/** Records the live sessions that no hook has reported: those started elsewhere, or with hooks turned off. */
export async function adoptRunning(project: Project, cache: RunningCache): Promise<void> {
	const journal = readJournal(project);
	if (cache.agents.every(listed => adoptionFacts(journal, cache, listed).length === 0)) return;
	await changeJournal(project, () => {
		for (const listed of cache.agents) record(project, ...adoptionFacts(readJournal(project), cache, listed));
	});
}
