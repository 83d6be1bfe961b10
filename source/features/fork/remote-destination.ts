// The receiver's side of a fork or an open that was asked for on behalf of another machine.

import {chooseAgent} from '../../agents/registry.js';
import {errorCode, explain, ForklineError} from '../../errors.js';
import {headCommit, isValidBranchName} from '../../git/branches.js';
import {isShallow, listKnownCommits} from '../../git/history.js';
import {findFreeBranch} from '../../git/pack.js';
import {readHandoff} from '../../model/find.js';
import {getHandoff} from '../../model/handoffs/handoff.js';
import type {Arrival} from '../../model/handoffs/remote.js';
import type {OpeningOptions, TransferOptions} from '../../model/handoffs/transfer.js';
import {readJournal} from '../../model/journal.js';
import {chosenName} from '../../model/sessions/names.js';
import {getSession} from '../../model/sessions/session.js';
import type {Identity} from '../../store/machines.js';
import type {Project} from '../../store/project.js';
import {currentActivity} from '../../tracker/runs.js';
import {placeWork} from '../carry/place-work.js';
import {findArriving, isUnasked, type Sending} from '../carry/receive.js';
import {checkGivenFlags} from '../sessions/caller-powers.js';
import {prepareLaunch} from '../sessions/launch.js';
import {openHandoff, refuseArchived} from './open.js';
import {waitForHandoff} from './wait.js';

async function checkReceiverOptions(
	project: Project,
	{agent: name, args = [], ...wishes}: TransferOptions,
): Promise<void> {
	const {root} = project;
	const agent = chooseAgent(name);
	await checkGivenFlags(agent, args, root);
	await prepareLaunch(agent, root);
	if (wishes.name !== undefined) chosenName(readJournal(project), wishes.name);
	const branch = wishes.worktree;
	if (branch === undefined) return;
	if (!(await isValidBranchName(root, branch))) {
		const cause = `"${branch}" is not a name that git allows for a branch`;
		throw new ForklineError('bad-branch', cause, 'name it like `feature/refunds`');
	}
	if ((await findFreeBranch(root, branch)) === branch) return;
	const cause = `the name ${branch} is taken, and work from another machine gets a new branch`;
	throw new ForklineError('branch-exists', cause, 'choose another name, or leave it to Forkline');
}

/** Those of the commits that the repository has, in the order given. */
async function findKnown({root}: Project, landmarks: string[]): Promise<string[]> {
	if (!(await headCommit(root))) {
		const cause = `work comes by git, and ${root} is no repository with a commit`;
		throw new ForklineError('no-commits', cause, 'clone the project there, then try again');
	}
	const found = new Set(landmarks.length > 0 ? await listKnownCommits(root, landmarks) : []);
	if (found.size > 0) return landmarks.filter(commit => found.has(commit));
	const hint = (await isShallow(root))
		? 'it is a shallow clone: run `git fetch --unshallow` in it'
		: "check the machine's folder in `forkline machine list`; if the source is a shallow clone, run `git fetch --unshallow` in it";
	throw new ForklineError('wrong-repository', `${root} has no commit of the work's history`, hint);
}

/** What the source's machine is told. Only this machine's own receivers count. */
export function describeArrival(project: Project, id: string): Arrival {
	const journal = readJournal(project);
	const {path, origin, plan, receivers, receipts, hookOnly = []} = readHandoff(project, id);
	const receiver = getSession(journal, receivers.at(-1));
	return {
		path,
		sum: origin?.past?.sum,
		branch: plan.madeBranch,
		folder: plan.cwd,
		isHeld: origin?.isUnasked && !receiver,
		receiver: receiver && {id: receiver.id, name: receiver.name},
		waitingFor: receiver && currentActivity(project, receiver).waitingFor?.slice(0, 400),
		receipts: receivers.flatMap(session => {
			const at = receipts[session];
			return at === undefined ? [] : {session, at, hookOnly: hookOnly.includes(session)};
		}),
	};
}

type Survey = {known: string[]; willBeHeld: boolean; arrival: Arrival | null};

export async function surveyDestination(project: Project, sending: Sending, landmarks: string[]): Promise<Survey> {
	const handoff = findArriving(readJournal(project), sending);
	if (handoff) refuseArchived(handoff);
	const willBeHeld = isUnasked(project, sending.peer);
	if (handoff?.origin?.past) return {known: [], willBeHeld, arrival: describeArrival(project, handoff.id)};
	const known = await findKnown(project, landmarks);
	if (!willBeHeld) await checkReceiverOptions(project, sending.wishes);
	return {known, willBeHeld, arrival: null};
}

type Order = {handoff: string; opening?: OpeningOptions; receiptsBefore: number};

export async function openArrival(project: Project, order: Order, peer?: Identity): Promise<Arrival> {
	const {handoff: id, opening, receiptsBefore} = order;
	const handoff = readHandoff(project, id);
	if (handoff.origin?.isUnasked && isUnasked(project, peer)) return describeArrival(project, id);
	const evenIfArchived = receiptsBefore > 0;
	if (!evenIfArchived) refuseArchived(handoff);
	if (opening) await openHandoff(project, id, {...opening, again: receiptsBefore > 0, receiptsBefore, evenIfArchived});
	else await placeWork(project, id);
	return describeArrival(project, id);
}

export async function awaitArrival(project: Project, id: string): Promise<Arrival | null> {
	const handoff = getHandoff(readJournal(project), id);
	if (!handoff || (handoff.origin && !handoff.origin.past)) return null;
	const receiver = handoff.receivers.at(-1);
	let failure: string | undefined;
	try {
		if (receiver) await waitForHandoff(project, id, {seconds: 1, receiver});
	} catch (error) {
		if (errorCode(error) !== 'timeout' && errorCode(error) !== 'unconfirmed') failure = explain(error).message;
	}
	return {...describeArrival(project, id), failure: failure?.replace(`"${handoff.task}": `, '').slice(0, 4000)};
}
