// Shows what a shared handoff holds, and on a yes stores it, sends the receipt, and opens a receiver.

import * as z from 'zod/mini';
import {explain, ForklineError} from '../../errors.js';
import {headCommit} from '../../git/branches.js';
import {requireAuthor, writeCommit} from '../../git/loose-commits.js';
import type {Scratch} from '../../git/pack.js';
import {pushRefs, type Remote} from '../../git/transport.js';
import {readJournal} from '../../model/journal.js';
import {type Context, operation} from '../../operation.js';
import {ownIdentity} from '../../store/machines.js';
import {oneAtATime, type Project} from '../../store/project.js';
import {newId} from '../../system/ids.js';
import {keepFolder, receiveParcel} from '../carry/receive.js';
import {openHandoff} from '../fork/receiver.js';
import {checkReceiverOptions} from '../fork/transfer/destination.js';
import {withStagingFolder} from '../handoffs/sources.js';
import {withSetupProgress} from '../worktrees/setup-progress.js';
import type {Unpacked} from './contents.js';
import {listOthers, unpack} from './fetch.js';
import {receiptRef, receiptText} from './format.js';
import {findRemote, look, refuseAgent} from './look.js';
import {listPreview, previewTaking, summarise, type Taking} from './text.js';
import {attributeWords} from './words.js';

const acceptInput = z.object({
	/** With no `remote`, a file. */
	target: z.string(),
	remote: z.optional(z.string()),
	name: z.optional(z.string()),
	agent: z.optional(z.string()),
	worktree: z.optional(z.string()),
	args: z.optional(z.array(z.string())),
	yes: z.optional(z.boolean()),
	/** The stamp of what was shown. */
	agreed: z.optional(z.string()),
});

type AcceptInput = z.infer<typeof acceptInput>;

/** Returns the handoff's id here. Taking a share again stores nothing more, and an id from elsewhere takes over no other handoff. */
async function store(project: Project, {id, sender}: Taking, {manifest, folder}: Unpacked, wishes: AcceptInput) {
	const {handoffs} = readJournal(project);
	const known = Object.values(handoffs).find(
		({origin, pruned}) => !pruned && origin?.machine.id === id && origin.share?.sum === manifest.sum,
	);
	const handoff = known?.id ?? (Object.hasOwn(handoffs, id) ? newId() : id);
	const sending = {handoff, from: {id, label: sender}, wishes, share: {sum: manifest.sum}};
	if (!known) {
		attributeWords(project, folder, sender);
		await keepFolder(project, sending, manifest, folder);
	}
	await receiveParcel(project, sending);
	return handoff;
}

/** A receipt is named after this machine's store, so a second try doubles none. Two who take it at once learn of each other here. */
async function sendReceipt(project: Project, remote: Remote, id: string, scratch: Scratch): Promise<Partial<Taking>> {
	const ref = receiptRef(id, (await ownIdentity()).id);
	let failure = 'the remote does not show it';
	try {
		await requireAuthor(remote.top);
		await pushRefs(remote, [{ref, commit: await writeCommit(remote.top, scratch, receiptText)}], scratch);
	} catch (error) {
		failure = explain(error).message;
	}
	const seen = await look(project, remote).catch(() => undefined);
	const offer = seen?.offers.find(each => each.id === id);
	return {...(offer && {takenBy: await listOthers(offer)}), receiptProblem: seen?.refs.has(ref) ? undefined : failure};
}

async function acceptShare(context: Context, input: AcceptInput): Promise<Taking> {
	const {project} = context;
	const {name, agent, args} = input;
	refuseAgent('take a shared handoff');
	const remote = input.remote === undefined ? undefined : await findRemote(context, input.remote);
	if (!(await headCommit(project.root)))
		throw new ForklineError(
			'no-commits',
			`work comes by git, and ${project.root} is no repository with a commit`,
			'open it in a clone of the project',
		);
	return withStagingFolder(project, async staging => {
		const {taking, unpacked} = await unpack(context, remote, input.target, staging);
		const isHere = Object.values(readJournal(project).handoffs).some(
			({origin}) => origin?.share?.sum === unpacked.manifest.sum,
		);
		if (!isHere) await checkReceiverOptions(project, input);
		if (input.yes) summarise(previewTaking(taking), 20).forEach(context.remark);
		else if (input.agreed === undefined) return taking;
		else if (input.agreed !== taking.stamp)
			throw new ForklineError(
				'plan-changed',
				'it has changed since you were shown it, so nothing was done',
				'open it again',
			);
		const id = await oneAtATime(project, `take-${taking.id}`, () => store(project, taking, unpacked, input));
		const receipt = remote && (await sendReceipt(project, remote, taking.id, unpacked.scratch));
		const receiver = await withSetupProgress(context, () =>
			openHandoff(project, id, {name, agent, args, again: false}),
		);
		return {...taking, ...receipt, opened: {id, task: taking.contents.task, receiver: receiver.id}};
	});
}

export const accept = operation({
	name: 'acceptShare',
	summary: 'show what a shared handoff holds, and on a yes open a receiver on it',
	input: acceptInput,
	effect: 'starts',
	offeredTo: ['screen'],
	run: acceptShare,
	question(taking, {input}) {
		if (taking.opened) return undefined;
		const preview = previewTaking(taking);
		const agreed = {target: taking.remote ? taking.id : input.target, agreed: taking.stamp};
		const refusal = {cause: 'it was not opened', losses: summarise(preview, 20)};
		return {text: preview.title, yes: preview.yes, lines: listPreview(preview), agreed, isAnswered: false, refusal};
	},
});
