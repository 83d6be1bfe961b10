// Shares a handoff on a git remote, or in a file.

import {basename, dirname} from 'node:path';
import * as z from 'zod/mini';
import {errorCode, ForklineError, usageError} from '../../errors.js';
import {requireAuthor} from '../../git/loose-commits.js';
import {isKnownPublic, listPushAddresses, type Remote} from '../../git/transport.js';
import {hint, step} from '../../hints.js';
import {matchHandoff, readHandoff} from '../../model/find.js';
import {readJournal} from '../../model/journal.js';
import {argument, type Context, operation, option, toggle, yesField} from '../../operation.js';
import {oneAtATime} from '../../store/project.js';
import {tryStat} from '../../system/files.js';
import {resolveTypedPath} from '../../system/home.js';
import {quoteForShell} from '../../text/template.js';
import {handoffView} from '../../tracker/views.js';
import {startFork} from '../fork/create.js';
import {editInTerminal, editorCommand} from '../fork/edit.js';
import {checkOpenable} from '../fork/receiver.js';
import {waitWithProgress} from '../fork/wait.js';
import {withStagingFolder} from '../handoffs/sources.js';
import {isSharedFile} from './format.js';
import {findRemote, refuseAgent} from './look.js';
import {packShare} from './pack.js';
import {findSame, listEarlierShares, push, save} from './send.js';
import {listPreview, previewSharing, type Sharing, summarise} from './text.js';

const shareInput = z.object({
	handoff: argument('<handoff-or-session>', undefined, {names: 'handoff'}),
	remote: option('--remote <name>', 'the git remote (default: the only one that you have named before)'),
	file: option('--file <path>', 'write it to this file, and push nothing', {conflicts: 'remote'}),
	withChanges: toggle('--with-changes', 'include the uncommitted work'),
	withConversation: toggle('--with-conversation', 'include the conversation, and all of your words'),
	edit: toggle('--edit', 'edit the document first'),
	goal: option('--goal <text>', 'for a session, what its handoff is for'),
	noModel: toggle('--no-model', 'for a session, draft its handoff with no model'),
	yes: yesField('share without asking'),
	/** The stamp of what was shown. */
	agreed: z.optional(z.string()),
});

type ShareInput = z.infer<typeof shareInput>;

async function findDestination(
	context: Context,
	{remote, file}: ShareInput,
): Promise<{remote?: Remote; file?: string}> {
	refuseAgent('share a handoff');
	await requireAuthor(context.project.root);
	if (file === undefined) return {remote: await findRemote(context, remote)};
	const path = resolveTypedPath(context.folder, file);
	if (!tryStat(dirname(path))?.isDirectory())
		throw new ForklineError('not-found', `there is no folder ${dirname(path)}`, 'check the path');
	if (tryStat(path) && !isSharedFile(path))
		throw new ForklineError('file-exists', `${path} exists, and is no shared handoff`, 'name a new file');
	return {file: path};
}

/** A session is forked on the way. One that is named after the handoff that someone shared is what goes back to them. */
async function findHandoffToShare(context: Context, {handoff: query, goal, noModel}: ShareInput): Promise<string> {
	const {project} = context;
	const journal = readJournal(project);
	const isSession = Object.values(journal.sessions).some(({id, name}) => id === query || name === query);
	const exact = Object.values(journal.handoffs).filter(
		({id, task, origin, pruned}) => !pruned && (id === query || (task === query && !origin)),
	);
	const handoff =
		isSession && exact.length === 0 ? undefined : (exact.length === 1 && exact[0]) || matchHandoff(journal, query);
	if (handoff && (goal !== undefined || noModel) && !isSession)
		throw usageError(
			`"${query}" is a handoff, which has its goal and its document`,
			'leave out `--goal` and `--no-model`',
		);
	if (handoff && goal === undefined && !noModel) return handoff.id;
	const {id, task} = await startFork(project, {source: query, goal, noModel, open: false}).catch(error => {
		if (errorCode(error) !== 'not-found' || isSession) throw error;
		throw new ForklineError(
			'not-found',
			`this project has no handoff or session "${query}"`,
			hint`run ${step('handoffs')} to see them`,
		);
	});
	context.remark(`Forked it into the handoff ${task} (${id}).`);
	await waitWithProgress(context, id);
	return id;
}

async function shareHandoff(context: Context, input: ShareInput): Promise<Sharing> {
	const {project} = context;
	const {remote, file} = await findDestination(context, input);
	const id = await findHandoffToShare(context, input);
	const read = () => readHandoff(project, id);
	const view = () => handoffView(project, readJournal(project), read());
	checkOpenable(read());
	return withStagingFolder(project, async staging => {
		const addresses = remote ? await listPushAddresses(remote) : [];
		const [packed, ...arePublic] = await Promise.all([
			packShare(project, read(), {...input, remote}, staging),
			...addresses.map(isKnownPublic),
		]);
		const same = findSame(read(), packed.stamp, remote?.name);
		const plan: Sharing = {
			handoff: view(),
			contents: packed.contents,
			stamp: `${packed.stamp} ${packed.contents.commits.length} ${addresses}`,
			remote: remote?.name ?? null,
			addresses,
			isPublic: arePublic.includes(true),
			file: file ?? null,
			replaces: same ? [] : listEarlierShares(project, read(), remote),
			share: null,
		};
		if (input.yes) summarise(previewSharing(plan), 20).forEach(context.remark);
		else if (input.agreed === undefined) return plan;
		else if (input.agreed !== plan.stamp)
			throw new ForklineError(
				'plan-changed',
				'the handoff or its work has changed since you were shown it, so nothing was shared',
				'share it again',
			);
		const left = await oneAtATime(project, `share-${id}`, () =>
			remote ? push(project, read(), remote, packed) : save(project, read(), file ?? '', packed),
		);
		const target = remote
			? `${left.id} --remote ${quoteForShell(remote.name)}`
			: quoteForShell(`./${basename(file ?? '')}`);
		return {...plan, handoff: view(), share: {...left, command: `forkline open ${target}`}};
	});
}

export const share = operation({
	name: 'share',
	summary: 'give a handoff, or a fork of a session, to whoever can read a git remote or a file',
	input: shareInput,
	effect: 'writes',
	offeredTo: ['shell', 'screen'],
	run: shareHandoff,
	question(sharing) {
		if (sharing.share) return undefined;
		const preview = previewSharing(sharing);
		const agreed = {handoff: sharing.handoff.id, agreed: sharing.stamp, goal: undefined, noModel: undefined};
		const refusal = {cause: 'nothing was shared', losses: summarise(preview, 20)};
		return {text: preview.title, yes: preview.yes, lines: listPreview(preview), agreed, isAnswered: false, refusal};
	},
	json: ({handoff, share, remote, file, replaces}) => ({handoff, share: {...share, remote, file, replaces}}),
	text: ({handoff, share, remote, file}) => [
		`${share?.isNew ? 'Shared' : 'Shared already:'} ${handoff.task} ${remote ? `on ${remote}` : `in ${file}`}. Your teammate runs:`,
		`  ${share?.command}`,
	],
	async shell({context, input, run, ask, show, lendTerminal}) {
		if (!input.edit) return show(await ask(await run()));
		editorCommand();
		await findDestination(context, input);
		const handoff = await findHandoffToShare(context, input);
		await editInTerminal(context, undefined, handoff, lendTerminal);
		await show(await ask(await run({...input, handoff, goal: undefined, noModel: undefined})));
	},
});
