// Opens a receiver on a handoff.

import type {Agent} from '../../agents/agent.js';
import {chooseAgent, findSavedConversation, getAgent, storedName} from '../../agents/registry.js';
import {ForklineError} from '../../errors.js';
import {findCheckout, worktreeFolders} from '../../git/checkout.js';
import {type Hint, hint, runStep, step} from '../../hints.js';
import {findHandoff, readHandoff, readSession} from '../../model/find.js';
import {firstLine} from '../../model/handoffs/first-line.js';
import {documentExists, findDeliveryFailure, firstLineDelivered, type Handoff} from '../../model/handoffs/handoff.js';
import {changeJournal, type Journal, readJournal, record} from '../../model/journal.js';
import type {SessionSettings} from '../../model/sessions/facts.js';
import {chosenName, freeName} from '../../model/sessions/names.js';
import {getSession, type Session} from '../../model/sessions/session.js';
import {hideFlags} from '../../store/hidden-flags.js';
import {exclusively, type Project} from '../../store/project.js';
import {tryStat} from '../../system/files.js';
import {newId} from '../../system/ids.js';
import {recoverReceipts} from '../../tracker/receipts.js';
import {refreshRunning} from '../../tracker/refresh.js';
import {currentActivity, settleRuns} from '../../tracker/runs.js';
import {placeWork} from '../carry/place-work.js';
import {readableDocument} from '../handoffs/find-document.js';
import {keepAnyEdits} from '../handoffs/store.js';
import {findAccountHolder} from '../sessions/account.js';
import {checkGivenFlags, checkRestart, confineStart} from '../sessions/caller-powers.js';
import {readCurrentSettings} from '../sessions/current-state.js';
import {refuseDraft} from '../sessions/draft.js';
import {launch, prepareLaunch, runStarted} from '../sessions/launch.js';
import {stopSession} from '../sessions/stop.js';

/** The source's folder; or the main checkout, if that was a worktree and has been removed. */
export const sourceFolder = (project: Project, handoff: Handoff) => (tryStat(handoff.cwd) ? handoff.cwd : project.root);

export function receiverFolder(project: Project, handoff: Handoff): string {
	const {cwd} = handoff.plan;
	if (!cwd) return sourceFolder(project, handoff);
	if (tryStat(cwd)) return cwd;
	// The worktree may have lost only the subfolder that was planned.
	const top = findCheckout(cwd)?.top;
	return top && worktreeFolders(project.root).includes(top) ? top : sourceFolder(project, handoff);
}

const isBlocked = (handoff: Handoff, receiver: Session) =>
	Boolean(receiver.run && findDeliveryFailure(handoff, receiver));

async function stopIfIdle(project: Project, handoff: Handoff, receiver: Session): Promise<void> {
	if (!isBlocked(handoff, receiver)) return;
	const isUsed = (await findUsedConversation(receiver)) !== undefined;
	await refreshRunning(project, true);
	const {status, background = []} = currentActivity(project, receiver);
	if (status === 'working' || (isUsed && (status === 'waiting' || background.length > 0))) {
		throw new ForklineError(
			'running',
			`"${receiver.name}" is busy with other work, so it cannot be started again with the first line`,
			hint`retry when it is idle, or paste the line from ${step('copy', {'--first-line': true, handoff: handoff.id})} into it`,
		);
	}
	const present = readSession(project, receiver.id);
	if (!isBlocked(readHandoff(project, handoff.id), present)) return;
	await refuseDraft(project, present);
	await stopSession(project, receiver.id);
}

/** A first line is never typed, so a receiver whose line was blocked is stopped to start again, unless it is in use. */
async function stopBlockedReceiver(project: Project, id: string, receiver: string): Promise<void> {
	if (!isBlocked(readHandoff(project, id), readSession(project, receiver))) return;
	// Two retries take turns, so that the second does not stop what the first has started.
	await exclusively(project, `restart-${receiver}`, () =>
		stopIfIdle(project, readHandoff(project, id), readSession(project, receiver)),
	);
}

/** The receiver's conversation, if the model has answered in it. Any other holds at most the line, and is begun anew. */
async function findUsedConversation(receiver: Session): Promise<string | undefined> {
	const saved = await findSavedConversation(receiver);
	const outcome = saved?.transcript.findPromptResult({holds: () => true, from: 0});
	return outcome?.kind === 'answered' ? saved?.id : undefined;
}

type Opening = {
	name?: string;
	args?: string[];
	agent?: string;
	/** Add a receiver even if the first line has been delivered. */
	again: boolean;
	/** With more receipts than this, an earlier try has added that receiver. */
	receiptsBefore?: number;
	/** The user asked for a handoff that was archived already. Otherwise, archiving has ended the fork. */
	evenIfArchived?: boolean;
};

export function refuseArchived({id, task, archivedAt}: Handoff): void {
	if (archivedAt === undefined) return;
	throw new ForklineError(
		'archived',
		`"${task}" was archived, which ended its fork`,
		hint`to go on, ${runStep('unarchive', {handoff: id})}, then ${step('retry', {handoff: id})}`,
	);
}

export function checkOpenable(handoff: Handoff): void {
	if (documentExists(handoff)) return void readableDocument(handoff.path);
	const refuse = (cause: string, next: string | Hint) =>
		new ForklineError('no-document', `the document of "${handoff.task}" ${cause}`, next);
	if (!handoff.stored) throw refuse(`is gone: ${handoff.path}`, 'put the file back, or fork again');
	if (handoff.generation !== undefined) throw refuse(`is gone: ${handoff.path}`, hint`run ${step('handoff restore')}`);
	if (handoff.origin) throw refuse('has not arrived', hint`wait for it, or ${runStep('retry', {handoff: handoff.id})}`);
	throw refuse('has not been written', hint`wait until it is, or ${runStep('retry', {handoff: handoff.id})}`);
}

/** The agent that is asked for; else, for a fork that is still on its way, the one that it was meant for. */
function chooseReceiversAgent(journal: Journal, handoff: Handoff, {agent, again}: Opening): Agent {
	if (agent !== undefined || again) return chooseAgent(agent);
	const lastReceiver = getSession(journal, handoff.receivers.at(-1));
	return chooseAgent(lastReceiver?.agent ?? handoff.plan.agent);
}

/** A receiver that was started for the first line, and that has had no prompt or has had that line blocked. */
const isOwedFirstLine = (handoff: Handoff, session: Session) =>
	!handoff.receipts[session.id] &&
	(session.run !== undefined || !session.prompted || handoff.sightings?.[session.id] !== undefined);

function findOwedReceiver(journal: Journal, handoff: Handoff, agent: Agent): Session | undefined {
	const receivers = handoff.receivers.flatMap(session => journal.sessions[session] ?? []);
	return receivers.findLast(
		session => getAgent(session.agent).name === agent.name && isOwedFirstLine(handoff, session),
	);
}

/** A receiver starts with its source's present model, mode and effort, unless others were asked for. */
function inheritSettings(inherited: SessionSettings | undefined, asked: SessionSettings): SessionSettings {
	const {model = inherited?.model, permissionMode = inherited?.permissionMode, effort = inherited?.effort} = asked;
	return {model, permissionMode, effort};
}

/** Of a source on another machine, a receiver takes only what restricts it. */
async function limitLikeSource({origin}: Handoff, agent: Agent, flags: string[], cwd: string) {
	const limit = origin?.past?.limits;
	const limits = limit?.agent === agent.name ? await agent.limits?.() : undefined;
	return limit && limits ? limits.tighten(flags, limit, cwd) : {flags, mode: undefined};
}

function findOtherAccount(journal: Journal, {plan}: Handoff, agent: Agent): Session | undefined {
	return plan.agent === storedName(agent) ? getSession(journal, plan.accountOf) : undefined;
}

/** Records a new receiver with its run, and returns its id. Call it under the journal's lock. */
async function createReceiver(project: Project, handoff: Handoff, agent: Agent, opening: Opening): Promise<string> {
	const journal = readJournal(project);
	const source = getSession(journal, handoff.source);
	const launcher = await agent.launcher();
	const session = newId();
	// No flag, model or mode crosses from one agent to another.
	const kin = source?.agent === storedName(agent) ? source : undefined;
	const planned = handoff.plan.agent === storedName(agent) ? handoff.plan.args : undefined;
	const given = [planned ?? [], opening.args ?? []];
	const cwd = receiverFolder(project, handoff);
	const limited = await limitLikeSource(handoff, agent, launcher.chooseFlags(kin?.args ?? [], ...given), cwd);
	const inherited = kin?.settings ?? {permissionMode: limited.mode};
	const settings = inheritSettings(inherited, launcher.readFlagSettings(given.flat()));
	const other = findOtherAccount(journal, handoff, agent)?.account;
	const account = other ?? (source && findAccountHolder(journal, source, agent)?.account);
	const {flags, mode} = await confineStart(agent, {cwd, account, args: limited.flags, mode: settings.permissionMode});
	const usualName = handoff.plan.name ?? handoff.task;
	record(
		project,
		{
			type: 'session.created',
			session,
			name: opening.name === undefined ? freeName(journal, usualName) : chosenName(journal, opening.name),
			cwd,
			agent: storedName(agent),
			args: hideFlags(project, flags),
			source: source && {session: source.id, via: 'handoff'},
			handoff: handoff.id,
		},
		{type: 'session.observed', session, ...settings, permissionMode: mode},
		...(other ? [{type: 'session.signed-in', session, account: other} as const] : []),
		runStarted(session),
	);
	return session;
}

/** Decides who receives the handoff, and records a run if that session must be started. Call it under the lock. */
async function claimReceiver(project: Project, id: string, agent: Agent, opening: Opening) {
	const journal = readJournal(project);
	const handoff = findHandoff(journal, id);
	if (!opening.evenIfArchived) refuseArchived(handoff);
	checkOpenable(handoff);
	const owed = findOwedReceiver(journal, handoff, agent);
	if (owed?.run) return {receiver: owed.id, mustStart: false};

	const last = getSession(journal, handoff.receivers.at(-1));
	const receipts = handoff.receivers.filter(receiver => handoff.receipts[receiver] !== undefined).length;
	const wantsAnother = opening.again && receipts <= (opening.receiptsBefore ?? receipts);
	if (last && firstLineDelivered(handoff) && !wantsAnother && !(owed && handoff.sightings?.[owed.id]))
		return {receiver: last.id, mustStart: false};
	if (!owed) return {receiver: await createReceiver(project, handoff, agent, opening), mustStart: true};
	record(project, ...(await checkRestart(project, owed)), runStarted(owed.id));
	return {receiver: owed.id, mustStart: true};
}

/** Opens a receiver. While one is owed its first line, that one is waited for or started again, and none is added. */
export async function openHandoff(project: Project, id: string, opening: Opening): Promise<Session> {
	await settleRuns(project);
	await recoverReceipts(project, id);
	const handoff = readHandoff(project, id);
	if (!opening.evenIfArchived) refuseArchived(handoff);
	checkOpenable(handoff);
	await keepAnyEdits(project, [handoff]);
	// The source may have narrowed its permissions since it was forked.
	const source = getSession(readJournal(project), handoff.source);
	if (source) await readCurrentSettings(project, source.id);
	const agent = chooseReceiversAgent(readJournal(project), handoff, opening);
	await checkGivenFlags(agent, opening.args ?? [], receiverFolder(project, handoff));
	const host = await prepareLaunch(
		agent,
		receiverFolder(project, handoff),
		findOtherAccount(readJournal(project), handoff, agent) ?? source,
	);
	if (handoff.origin) await placeWork(project, id);
	const owed = findOwedReceiver(readJournal(project), handoff, agent);
	// It is not stopped for a caller who may not start it again.
	if (owed?.run && findDeliveryFailure(handoff, owed)) await checkRestart(project, owed);
	if (owed) await stopBlockedReceiver(project, id, owed.id);
	const {receiver, mustStart} = await changeJournal(project, () => claimReceiver(project, id, agent, opening));
	const session = readSession(project, receiver);
	if (!mustStart) return session;
	return launch(project, host, receiver, {prompt: firstLine(handoff), resume: await findUsedConversation(session)});
}
