// Takes in what the agents' lists show and no hook has reported: sessions started elsewhere, or with hooks turned off.

import {getAgent} from '../agents/registry.js';
import {changeJournal, type Journal, readJournal, record} from '../model/journal.js';
import type {Account} from '../model/sessions/facts.js';
import {trialName} from '../model/sessions/names.js';
import {localSessions, type Session, sessionOfConversation, sessionOfProcess} from '../model/sessions/session.js';
import type {Project} from '../store/project.js';
import {findProcess, isSameProcess} from '../system/process.js';
import {isWithin} from '../text/time.js';
import {identify, type ProcessSighting} from './identify.js';
import {observe} from './observe.js';
import {recordSurroundings} from './record-account.js';
import {findListedAccount, type ListedProcess, type RunningCache} from './running-cache.js';

/** How long a run of ours may take to say through its own hook who it is, or to exit once it was stopped. */
const allowance = 10_000;

const isRecent = (time: number) => isWithin(allowance, time, Date.now());

const isLaunchingIn = (folder: string, {run, cwd}: Session) =>
	run !== undefined && !run.bound && cwd === folder && isRecent(run.startedAt);

function findSessionOfJob(journal: Journal, job: string | undefined): Session | undefined {
	if (job === undefined) return undefined;
	return Object.values(journal.sessions).findLast(({run, ended}) => {
		const address = (run ?? ended)?.address;
		return address?.host === 'background' && address.job === job;
	});
}

/** Whether the journal has nothing to learn from a sighting, or should wait for the process to speak or to go. */
function isSettled(
	journal: Journal,
	listed: ListedProcess,
	{process, conversation, launched, switchedBy}: ProcessSighting,
) {
	const holder = sessionOfProcess(journal, process);
	const known = sessionOfConversation(journal, conversation.id);
	if (holder?.run?.bound && holder.id === known?.id) return true;
	// The list may be older than the hooks. They are overruled only by a new conversation whose start they missed.
	if (holder?.run?.hooked) return known !== undefined || switchedBy === undefined;
	if (localSessions(journal).some(session => isLaunchingIn(listed.cwd, session))) return true;
	if (launched && !launched.run && isRecent(launched.changedAt) && !launched.ended?.bound) return true;
	if (!known || known.id === holder?.id) return false;
	// It is open twice, or its process is on the way out and was already recorded as ended.
	return known.run !== undefined || isSameProcess(known.ended?.process, process) || known.changedAt > listed.startedAt;
}

async function sight(journal: Journal, listed: ListedProcess, account?: Account): Promise<ProcessSighting | undefined> {
	const process = findProcess(listed.pid);
	if (!process || !listed.sessionId) return undefined;
	const conversation = {id: listed.sessionId};
	const holder = sessionOfProcess(journal, process);
	if (holder?.run?.bound && holder.conversations[0]?.id === conversation.id) return undefined;

	const agent = getAgent(listed.agent);
	const sighting = {
		agent: listed.agent,
		process,
		conversation,
		cwd: listed.cwd,
		title: listed.name,
		address: listed.id ? ({host: 'background', job: listed.id} as const) : undefined,
		hooked: false,
		launched: findSessionOfJob(journal, listed.id),
		origin: listed.id && !holder ? (await agent.processes?.())?.findOrigin(listed.id, account) : undefined,
		switchedBy: holder && (await agent.transcripts?.())?.findSwitch(conversation, account),
	};
	return isSettled(journal, listed, sighting) ? undefined : sighting;
}

/** A list that was just made also shows each session's present folder and name. */
async function observeListed(project: Project, listed: ListedProcess): Promise<void> {
	const process = findProcess(listed.pid);
	const session = process && sessionOfProcess(readJournal(project), process);
	if (!session || session.conversations[0]?.id !== listed.sessionId) return;
	await observe(project, session.id, {cwd: listed.cwd, title: listed.name, isNamedByUser: listed.isNamedByUser});
}

export async function adoptRunning(project: Project, cache: RunningCache, {isFresh = false} = {}): Promise<void> {
	for (const listed of cache.processes.filter(({name}) => !trialName.test(name ?? ''))) {
		const listedUnder = findListedAccount(cache, listed);
		if (await sight(readJournal(project), listed, listedUnder)) {
			await changeJournal(project, async journal => {
				const sighting = await sight(journal, listed, listedUnder);
				if (!sighting) return;
				record(project, ...identify(journal, sighting).facts);
				await recordSurroundings(project, journal, sighting, {isCaller: false, listedUnder});
			});
		}
		if (isFresh) await observeListed(project, listed);
	}
}
