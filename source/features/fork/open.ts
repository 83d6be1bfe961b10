import type {Agent} from '../../agents/agent.js';
import {chooseAgent, getAgent, storedName} from '../../agents/registry.js';
import {ForklineError} from '../../errors.js';
import {findHandoff, readHandoff, readSession} from '../../model/find.js';
import {firstLine} from '../../model/handoffs/first-line.js';
import {documentExists, findSetback, firstLineDelivered, type Handoff} from '../../model/handoffs/handoff.js';
import {changeJournal, type Journal, readJournal, record} from '../../model/journal.js';
import type {SessionSettings} from '../../model/sessions/facts.js';
import {chosenName, freeName} from '../../model/sessions/names.js';
import {getSession, type Session} from '../../model/sessions/session.js';
import {hideFlags} from '../../store/hidden-flags.js';
import type {Project} from '../../store/project.js';
import {newId} from '../../system/ids.js';
import {recoverReceipts} from '../../tracker/lost-receipts.js';
import {settleRuns} from '../../tracker/runs.js';
import {readableDocument} from '../handoffs/document-file.js';
import {keepAnyEdits} from '../handoffs/keep-edits.js';
import {findAccountHolder} from '../sessions/account.js';
import {checkGivenFlags, checkRestart, confineStart} from '../sessions/caller-powers.js';
import {launch, prepareLaunch, runStarted} from '../sessions/launch.js';
import {readPresentSettings} from '../sessions/present.js';
import {findUsedConversation, stopBlockedReceiver} from './blocked-receiver.js';
import {receiverFolder} from './folders.js';

export type Opening = {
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
		`to go on, run \`forkline unarchive ${id}\`, then \`forkline retry ${id}\``,
	);
}

export function checkOpenable(handoff: Handoff): void {
	if (documentExists(handoff)) return void readableDocument(handoff.path);
	const refuse = (cause: string, hint: string) =>
		new ForklineError('no-document', `the document of "${handoff.task}" ${cause}`, hint);
	if (!handoff.stored) throw refuse(`is gone: ${handoff.path}`, 'put the file back, or fork again');
	if (handoff.generation !== undefined) throw refuse(`is gone: ${handoff.path}`, 'run `forkline handoff restore`');
	if (handoff.origin) throw refuse('has not arrived', `wait for it, or run \`forkline retry ${handoff.id}\``);
	throw refuse('has not been written', `wait for its scribe, or run \`forkline retry ${handoff.id}\``);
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
	const account = source && findAccountHolder(journal, source, agent)?.account;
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
	if (source) await readPresentSettings(project, source.id);
	const agent = chooseReceiversAgent(readJournal(project), handoff, opening);
	await checkGivenFlags(agent, opening.args ?? [], receiverFolder(project, handoff));
	const host = await prepareLaunch(agent, receiverFolder(project, handoff), source);
	if (handoff.origin) await (await import('../carry/place.js')).placeWork(project, id);
	const owed = findOwedReceiver(readJournal(project), handoff, agent);
	// It is not stopped for a caller who may not start it again.
	if (owed?.run && findSetback(handoff, owed)) await checkRestart(project, owed);
	if (owed) await stopBlockedReceiver(project, id, owed.id);
	const {receiver, mustStart} = await changeJournal(project, () => claimReceiver(project, id, agent, opening));
	const session = readSession(project, receiver);
	if (!mustStart) return session;
	return launch(project, host, receiver, {prompt: firstLine(handoff), resume: await findUsedConversation(session)});
}
