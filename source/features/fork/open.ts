import {accessSync, constants, realpathSync} from 'node:fs';
import {basename, dirname, extname, resolve} from 'node:path';
import {mergeFlags} from '../../agents/claude/flags.js';
import {chosenAgent} from '../../agents/custom.js';
import {largestDocument, tooLarge} from '../../documents/parse/read.js';
import {ForklineError} from '../../errors.js';
import {findHandoff, findSession, keptHandoffs} from '../../model/find.js';
import {firstLine} from '../../model/handoffs/first-line.js';
import {documentExists, firstLineDelivered, type Handoff} from '../../model/handoffs/handoff.js';
import {changeJournal, type Fact, type Journal, readJournal, record} from '../../model/journal.js';
import {chosenName, freeName} from '../../model/sessions/names.js';
import type {Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {readSettings} from '../../store/settings.js';
import {attempt, tryStat} from '../../system/files.js';
import {newId} from '../../system/ids.js';
import {slug} from '../../text/slug.js';
import {recoverReceipts} from '../../tracker/lost-receipts.js';
import {settleRuns} from '../../tracker/runs.js';
import {launch, readyHost, runStarted} from '../sessions/launch.js';

/** The real path of a file that a receiver could read. The file is not opened. */
export function readableDocument(file: string): string {
	const path = attempt(() => realpathSync(file)) ?? resolve(file);
	const stat = tryStat(path);
	const refuse = (cause: string, hint: string) => new ForklineError('bad-document', `${path} ${cause}`, hint);
	if (!stat) throw refuse('does not exist', 'check the path');
	if (!stat.isFile()) throw refuse('is not a regular file', 'name the document itself');
	if (stat.size > largestDocument) throw tooLarge(path);
	if (stat.size === 0) throw refuse('is empty', 'write the handoff in it first');
	if (!attempt(() => accessSync(path, constants.R_OK) ?? true))
		throw refuse('cannot be read', 'check its owner and mode');
	return path;
}

export function taskOfFile(path: string): string {
	const name = basename(path, extname(path));
	return slug(name.toLowerCase() === 'handoff' ? basename(dirname(path)) : name) || 'handoff';
}

/** No id or task has a slash or a dot in it. */
export const namesFile = (journal: Journal, query: string, cwd: string) =>
	!Object.hasOwn(journal.handoffs, query) && (/[/.]/.test(query) || tryStat(resolve(cwd, query))?.isFile() === true);

/** The handoff that `query` names; or, for a file, the one that points at it, made if need be. */
export function handoffToOpen(project: Project, query: string, cwd: string): Promise<Handoff> {
	return changeJournal(project, journal => {
		if (!namesFile(journal, query, cwd)) return findHandoff(journal, query);
		const path = readableDocument(resolve(cwd, query));
		const known = keptHandoffs(journal).findLast(handoff => handoff.path === path && handoff.archivedAt === undefined);
		if (known) return known;
		const handoff = newId();
		record(project, {type: 'handoff.created', handoff, task: taskOfFile(path), path, cwd, stored: false, plan: {}});
		return findHandoff(readJournal(project), handoff);
	});
}

export function checkOpenable(handoff: Handoff): void {
	if (documentExists(handoff)) {
		readableDocument(handoff.path);
		return;
	}
	const unwritten = handoff.stored && handoff.generation === undefined;
	throw new ForklineError(
		'no-document',
		`the document of "${handoff.task}" ${unwritten ? 'has not been written' : `is gone: ${handoff.path}`}`,
		unwritten
			? `wait for its scribe, or run \`forkline retry ${handoff.id}\``
			: handoff.stored
				? 'run `forkline handoff restore`'
				: 'put the file back, or fork again',
	);
}

export type Opening = {
	name?: string;
	args?: string[];
	agent?: string;
	/** Add a receiver even if the first line has been delivered. */
	again: boolean;
};

/** The source's folder; or the main checkout, if that was a worktree and has been removed. */
export const sourceFolder = (project: Project, handoff: Handoff) => (tryStat(handoff.cwd) ? handoff.cwd : project.root);

export function receiverFolder(project: Project, handoff: Handoff): string {
	const {cwd} = handoff.plan;
	return cwd && tryStat(cwd) ? cwd : sourceFolder(project, handoff);
}

function receiverCreated(
	project: Project,
	journal: Journal,
	handoff: Handoff,
	opening: Opening,
): Fact & {session: string} {
	const source = journal.sessions[handoff.source ?? ''];
	// A session from elsewhere has no flags on record, so its fork gets the usual ones.
	const inherited = source?.args.length ? source.args : readSettings().claudeArgs;
	return {
		type: 'session.created',
		session: newId(),
		name:
			opening.name === undefined
				? freeName(journal, handoff.plan.name ?? handoff.task)
				: chosenName(journal, opening.name),
		cwd: receiverFolder(project, handoff),
		agent: opening.agent,
		args: opening.agent ? [] : mergeFlags(mergeFlags(inherited, handoff.plan.args), opening.args),
		source: source && {session: source.id, via: 'handoff'},
		handoff: handoff.id,
	};
}

/** Opens a receiver. While one is owed its first line, that one is waited for or started again, and none is added. */
export async function openHandoff(project: Project, id: string, given: Opening): Promise<Session> {
	await settleRuns(project);
	recoverReceipts(project, id);
	const known = findHandoff(readJournal(project), id);
	checkOpenable(known);
	const last = readJournal(project).sessions[known.receivers.at(-1) ?? ''];
	const opening = {
		...given,
		agent: chosenAgent(given.agent ?? (given.again ? undefined : (last?.agent ?? known.plan.agent))),
	};
	const host = await readyHost(receiverFolder(project, known), opening.agent);
	const {receiver, prompt} = await changeJournal(project, journal => {
		const handoff = findHandoff(journal, id);
		const receivers = handoff.receivers.flatMap(session => journal.sessions[session] ?? []);
		const owed = receivers.findLast(
			session => session.agent === opening.agent && !handoff.receipts[session.id] && (session.run || !session.prompted),
		);
		const done = firstLineDelivered(handoff) && !opening.again ? receivers.at(-1) : undefined;
		const standing = owed?.run ? owed : done;
		if (standing) return {receiver: standing.id};
		const created = owed ? undefined : receiverCreated(project, journal, handoff, opening);
		const receiver = owed?.id ?? created?.session ?? '';
		record(project, ...(created ? [created] : []), runStarted(receiver));
		return {receiver, prompt: firstLine(handoff)};
	});
	return prompt ? launch(project, host, receiver, {prompt}) : findSession(readJournal(project), receiver);
}
