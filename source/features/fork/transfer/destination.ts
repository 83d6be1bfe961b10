// What is asked of the machine that gets the receiver. Each step is safe to repeat.

import * as z from 'zod/mini';
import {chooseAgent} from '../../../agents/registry.js';
import {errorCode, explain, ForklineError} from '../../../errors.js';
import {headCommit, isValidBranchName} from '../../../git/branches.js';
import {isShallow, listKnownCommits} from '../../../git/history.js';
import {findFreeBranch} from '../../../git/pack.js';
import {readHandoff} from '../../../model/find.js';
import {getHandoff} from '../../../model/handoffs/handoff.js';
import {type Arrival, arrivalSchema} from '../../../model/handoffs/remote.js';
import {openingSchema, type TransferOptions, transferOptionsSchema} from '../../../model/handoffs/transfer.js';
import {readJournal} from '../../../model/journal.js';
import {chosenName} from '../../../model/sessions/names.js';
import {getSession} from '../../../model/sessions/session.js';
import {operation} from '../../../operation.js';
import * as safe from '../../../remote/schemas.js';
import {type Identity, identitySchema} from '../../../store/machines.js';
import type {Project} from '../../../store/project.js';
import {idSchema} from '../../../system/ids.js';
import {currentActivity} from '../../../tracker/runs.js';
import {commitsSchema, manifestSchema, pieceInput, pieceSchema} from '../../carry/manifest.js';
import {expectParcel, writePiece} from '../../carry/parcel.js';
import {placeWork} from '../../carry/place-work.js';
import {findArriving, isUnasked, receiveParcel, type Sending} from '../../carry/receive.js';
import {checkGivenFlags} from '../../sessions/caller-powers.js';
import {prepareLaunch} from '../../sessions/launch.js';
import {openHandoff, refuseArchived} from '../receiver.js';
import {waitForHandoff} from '../wait.js';

export async function checkReceiverOptions(
	project: Project,
	{agent: name, args = [], ...options}: TransferOptions,
): Promise<void> {
	const {root} = project;
	const agent = chooseAgent(name);
	await checkGivenFlags(agent, args, root);
	await prepareLaunch(agent, root);
	if (options.name !== undefined) chosenName(readJournal(project), options.name);
	const branch = options.worktree;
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
async function findKnown({root}: Project, commits: string[]): Promise<string[]> {
	if (!(await headCommit(root))) {
		const cause = `work comes by git, and ${root} is no repository with a commit`;
		throw new ForklineError('no-commits', cause, 'clone the project there, then try again');
	}
	const found = new Set(commits.length > 0 ? await listKnownCommits(root, commits) : []);
	if (found.size > 0) return commits.filter(commit => found.has(commit));
	const next = (await isShallow(root))
		? 'it is a shallow clone: run `git fetch --unshallow` in it'
		: "check the machine's folder in `forkline machine list`; if the source is a shallow clone, run `git fetch --unshallow` in it";
	throw new ForklineError('wrong-repository', `${root} has no commit of the work's history`, next);
}

/** What the source's machine is told. Only this machine's own receivers count. */
function describeArrival(project: Project, id: string): Arrival {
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

async function survey(project: Project, sending: Sending, commits: string[]): Promise<Survey> {
	const handoff = findArriving(readJournal(project), sending);
	if (handoff) refuseArchived(handoff);
	const willBeHeld = isUnasked(project, sending.peer);
	if (handoff?.origin?.past) return {known: [], willBeHeld, arrival: describeArrival(project, handoff.id)};
	const known = await findKnown(project, commits);
	if (!willBeHeld) await checkReceiverOptions(project, sending.wishes);
	return {known, willBeHeld, arrival: null};
}

const orderInput = z.object({handoff: idSchema, opening: z.optional(openingSchema), receiptsBefore: z.int()});

type Order = z.infer<typeof orderInput>;

async function openOrPlace(project: Project, order: Order, peer?: Identity): Promise<Arrival> {
	const {handoff: id, opening, receiptsBefore} = order;
	const handoff = readHandoff(project, id);
	if (handoff.origin?.isUnasked && isUnasked(project, peer)) return describeArrival(project, id);
	const evenIfArchived = receiptsBefore > 0;
	if (!evenIfArchived) refuseArchived(handoff);
	if (opening) await openHandoff(project, id, {...opening, again: receiptsBefore > 0, receiptsBefore, evenIfArchived});
	else await placeWork(project, id);
	return describeArrival(project, id);
}

async function waitAMoment(project: Project, id: string): Promise<Arrival | null> {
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

const sendingInput = z.object({handoff: idSchema, from: identitySchema, wishes: transferOptionsSchema});

const toldArrival = () =>
	z.extend(arrivalSchema, {
		receipts: safe.list(z.object({session: safe.id, at: safe.time, hookOnly: safe.flag}), 1000),
	});

export const surveyDestination = operation({
	name: 'surveyDestination',
	summary: 'say which of some commits are here, or that the handoff is; fail for options that cannot be met',
	input: z.extend(sendingInput, {commits: commitsSchema}),
	output: () => z.object({known: commitsSchema, willBeHeld: safe.flag, arrival: z.nullable(toldArrival())}),
	effect: 'reads',
	offeredTo: ['remote'],
	run: ({project, caller: {peer}}, {commits, ...sending}) => survey(project, {...sending, peer}, commits),
});

export const offerParcel = operation({
	name: 'offerParcel',
	summary: "say how many of a parcel's bytes are here already",
	input: z.object({handoff: idSchema, manifest: manifestSchema}),
	output: () => z.int().check(z.nonnegative()),
	effect: 'writes',
	offeredTo: ['remote'],
	run: async ({project}, {handoff, manifest}) => expectParcel(project, handoff, manifest),
});

export const takePiece = operation({
	name: 'writePiece',
	summary: 'store a piece of a parcel',
	input: z.extend(pieceInput, {data: pieceSchema}),
	output: () => z.null(),
	effect: 'writes',
	offeredTo: ['remote'],
	async run({project}, piece) {
		writePiece(project, piece, piece.offset, piece.data);
		return null;
	},
});

export const receive = operation({
	name: 'receiveParcel',
	summary: 'check a parcel and store its handoff; with no manifest, that has been done',
	input: z.extend(sendingInput, {manifest: z.optional(manifestSchema)}),
	output: () => toldArrival(),
	effect: 'writes',
	offeredTo: ['remote'],
	async run({project, caller: {peer}}, {manifest, ...sending}) {
		await receiveParcel(project, {...sending, peer}, manifest);
		return describeArrival(project, sending.handoff);
	},
});

export const openArrival = operation({
	name: 'openArrival',
	summary: 'make the worktree, and start a receiver if one is asked for and there are no more receipts than before',
	input: orderInput,
	output: () => toldArrival(),
	effect: 'starts',
	offeredTo: ['remote'],
	run: ({project, caller}, order) => openOrPlace(project, order, caller.peer),
});

export const awaitArrival = operation({
	name: 'awaitArrival',
	summary: 'wait a moment for the receipt; null if the handoff has not arrived',
	input: z.object({handoff: idSchema}),
	output: () => z.nullable(toldArrival()),
	effect: 'reads',
	offeredTo: ['remote'],
	run: ({project}, {handoff}) => waitAMoment(project, handoff),
});
