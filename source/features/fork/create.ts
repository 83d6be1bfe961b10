import {relative} from 'node:path';
import {chooseAgent, findSavedConversation, getAgent, storedName} from '../../agents/registry.js';
import {redact} from '../../documents/secrets/redact.js';
import {ForklineError, usageError} from '../../errors.js';
import {findBranchTip} from '../../git/branches.js';
import {readBranch} from '../../git/checkout.js';
import type {ReadyWorktree, WorktreeRequest} from '../../git/make-worktree.js';
import {findLostCommit, findLostFolder} from '../../git/worktrees.js';
import {readHandoff, readSession} from '../../model/find.js';
import {newDocumentPath} from '../../model/handoffs/folder.js';
import type {Handoff, Plan} from '../../model/handoffs/handoff.js';
import {joinTask, namedTask, type TaskName} from '../../model/handoffs/tasks.js';
import {changeJournal, type Fact, readJournal, record} from '../../model/journal.js';
import {chosenName} from '../../model/sessions/names.js';
import type {Session} from '../../model/sessions/session.js';
import {hideFlags} from '../../store/hidden-flags.js';
import type {Project} from '../../store/project.js';
import {newId} from '../../system/ids.js';
import {waitUntil} from '../../system/wait.js';
import {characterCount} from '../../text/printable.js';
import {shortSlug, slug} from '../../text/slug.js';
import {isWithin} from '../../text/time.js';
import {isUser, whoIsCalling} from '../../tracker/who-is-calling.js';
import {readableDocument, taskOfFile} from '../handoffs/find-document.js';
import {checkAccount} from '../sessions/account.js';
import {checkGivenFlags} from '../sessions/caller-powers.js';
import {readCurrentSession} from '../sessions/current-state.js';
import {prepareLaunch} from '../sessions/launch.js';
import {lookUpSession} from '../sessions/look-up.js';
import {withReadyWorktree} from '../worktrees/setup.js';
import {editorCommand} from './edit.js';
import type {Fork, Started} from './input.js';
import {findLastBranch} from './last-branch.js';
import {draftDocument, prepareScribe, startScribe} from './scribe.js';

const longestGoal = 4000;

/** The user's words go in the journal, so they are redacted first. */
export async function redactWords(text: string | undefined, what: string): Promise<string | undefined> {
	if (!text?.trim()) return undefined;
	if (characterCount(text) <= longestGoal) return redact(text.trim());
	throw usageError(`${what} over 4,000 characters`, 'add the rest to the document with `--edit`');
}

/** A session, with the branch that it is on or was last seen on. */
type Source = Session & {branch?: string};

function chooseTask(fork: Fork, goal: string | undefined, file: string | undefined, source: Source): TaskName {
	if (fork.task !== undefined) return namedTask(fork.task);
	if (goal && shortSlug(goal)) return {task: shortSlug(goal)};
	if (file) return {task: taskOfFile(file)};
	const {branch} = source;
	if (branch && slug(branch)) return {task: slug(branch), title: branch};
	return {task: slug(source.name) || 'handoff'};
}

/** An agent writes its transcript a moment after the first prompt. */
async function waitForTranscript(project: Project, id: string): Promise<void> {
	await waitUntil(async () => {
		const source = readSession(project, id);
		const isYoung = isWithin(3000, source.changedAt, Date.now());
		const isExpected = getAgent(source.agent).transcripts && source.run && (source.prompted || isYoung);
		return !isExpected || (await findSavedConversation(source)) !== undefined;
	}, 5000);
}

export function checkChoices({noModel, from, withChanges, worktree, edit}: Fork): void {
	if (noModel && from !== undefined) {
		throw usageError(
			'a draft and a file both say where the document comes from',
			'give one of `--no-model` and `--from`',
		);
	}
	if (withChanges && worktree === undefined) {
		throw usageError('changes can be taken along only to a worktree', 'name its branch too');
	}
	if (edit) editorCommand();
}

/** It starts from the conversation's own branch; if the source's worktree is gone, from the commit that is left of it. */
async function describeWorktree(
	{root}: Project,
	source: Source,
	branch: string,
	withChanges?: boolean,
): Promise<WorktreeRequest> {
	const lost = findLostFolder(root, source.cwd, source.branch);
	const isOnOtherBranch = !lost && !withChanges && source.branch !== readBranch(source.cwd);
	const own = isOnOtherBranch && source.branch ? await findBranchTip(root, source.branch) : undefined;
	if (own) return {root, cwd: source.cwd, branch, from: own};
	if (!lost || lost.around) return {root, cwd: source.cwd, branch, withChanges};
	if (withChanges) throw usageError(`${lost.folder} is gone, and its changes with it`, 'leave out `--with-changes`');
	const from = await findLostCommit(root, lost);
	return {root, cwd: root, branch, from, subfolder: relative(lost.folder, source.cwd)};
}

/** Only the user decides who pays. */
function findOtherAccount(project: Project, {accountOf, agent, byAgent, to}: Fork): Session | undefined {
	if (accountOf === undefined) return undefined;
	if (byAgent || !isUser(whoIsCalling()))
		throw new ForklineError('too-free', 'only the user can choose another account', 'leave out `--account-of`');
	const holder = readSession(project, accountOf);
	if (holder.account && !to && getAgent(holder.agent) === chooseAgent(agent)) return holder;
	throw usageError(
		`"${holder.name}" has no known account for this receiver`,
		'name a session of the same agent and machine',
	);
}

/** What is to happen once the document exists. */
function makePlan(project: Project, fork: Fork, source: Source, worktree: ReadyWorktree | undefined): Plan {
	const plan = {
		args: fork.args && hideFlags(project, fork.args),
		agent: fork.isInPlace ? source.agent : storedName(chooseAgent(fork.agent)),
		accountOf: findOtherAccount(project, fork)?.id,
		stopsRun: fork.stopSource ? source.run?.id : undefined,
	};
	if (!worktree) return plan;
	return {...plan, cwd: worktree.cwd, madeBranch: worktree.madeBranch ? fork.worktree : undefined};
}

async function createHandoff(project: Project, fork: Fork): Promise<Handoff> {
	const {id: sourceId} = await lookUpSession(project, fork.source);
	const session = await readCurrentSession(project, sourceId);
	const source = {...session, branch: await findLastBranch(project, session)};
	const goal = await redactWords(fork.goal, 'the goal is');
	const notes = await redactWords(fork.notes, 'the notes are');
	const agent = chooseAgent(fork.agent);
	if (!fork.to) await checkGivenFlags(agent, fork.args ?? [], source.cwd);
	const file = fork.from === undefined ? undefined : readableDocument(fork.from);
	if (!file) await waitForTranscript(project, source.id);
	if (!file && !fork.noModel) await prepareScribe(project, readSession(project, source.id));
	if (!fork.to && !fork.isInPlace) await prepareLaunch(agent, project.root, findOtherAccount(project, fork) ?? source);
	const sourcesAgent = getAgent(source.agent);
	const isScribeUnchecked = !file && !fork.noModel && (fork.to !== undefined || sourcesAgent !== agent);
	if (isScribeUnchecked) await (await sourcesAgent.launcher()).check();
	if (isScribeUnchecked && fork.to) await checkAccount(sourcesAgent, source);

	const task = chooseTask(fork, goal, file, source);
	// These two can refuse the fork, so they are asked before a worktree is made, and again under the lock.
	const checkName = () => (fork.name === undefined ? undefined : chosenName(readJournal(project), fork.name));
	const checkTask = () => (file ? task : joinTask(readJournal(project), task));
	checkName();
	checkTask();

	// With nothing else to go by, the receiver is named after its source, and numbered when it is opened.
	const hasOwnSubject = [goal, fork.task, file].some(given => given !== undefined);
	const {id = newId(), to} = fork;
	const byAgent = !fork.isInPlace && (fork.byAgent || !isUser(whoIsCalling()));
	const recordHandoff = (worktree?: ReadyWorktree) =>
		changeJournal(project, journal => {
			const name = checkName() ?? (hasOwnSubject ? undefined : source.name);
			const created: Fact = {
				type: 'handoff.created',
				handoff: id,
				...checkTask(),
				path: file ?? newDocumentPath(project, journal, task.task),
				cwd: source.cwd,
				branch: source.branch,
				stored: !file,
				source: source.id,
				goal,
				notes,
				byAgent: byAgent || undefined,
				plan: {name, ...makePlan(project, fork, source, worktree)},
			};
			record(project, created, ...(to ? [{type: 'handoff.sent', handoff: id, to} as const] : []));
		});
	if (fork.worktree === undefined) await recordHandoff();
	else {
		const request = await describeWorktree(project, source, fork.worktree, fork.withChanges);
		await withReadyWorktree(project, request, recordHandoff);
	}
	return readHandoff(project, id);
}

/** Records a handoff from a session, and sets its document on the way. With no `next`, the scribe's process sees it through. */
export async function startFork(project: Project, fork: Fork): Promise<Started> {
	checkChoices(fork);
	const {id, task, stored} = await createHandoff(project, fork);
	const byScribe = stored && !fork.noModel;
	if (byScribe) await startScribe(project, id, fork.open && !fork.edit);
	else if (stored) await draftDocument(project, id);
	if (fork.edit) return {id, task, next: 'edit'};
	if (!fork.open) return {id, task};
	return byScribe ? {id, task, receiver: 'any'} : {id, task, next: 'open'};
}
