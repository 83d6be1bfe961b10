// The steps around a landing: committing what is left, opening a pull request, and deleting a branch that has landed.
import {join} from 'node:path';
import * as z from 'zod/mini';
import {ForklineError, usageError} from '../../errors.js';
import {findBranchTip, findDefaultBranch, findPushRemote} from '../../git/branches.js';
import {findTopFolder, isInRepository} from '../../git/checkout.js';
import {askedTimeout} from '../../git/feedback.js';
import {gitLines, gitOutput} from '../../git/git.js';
import {askForge, describeGhFailure, runGh} from '../../git/github.js';
import {runGitAtLength} from '../../git/long-commands.js';
import {readOperation} from '../../git/operation.js';
import {readProvided} from '../../git/provided-files.js';
import {outsideOwnFolder, readStatus} from '../../git/status.js';
import {listPushAddresses} from '../../git/transport.js';
import {findRecord, readBaseBranch, readWorktreeKind, removeWorktree} from '../../git/worktrees.js';
import {operation} from '../../operation.js';
import * as safe from '../../remote/schemas.js';
import type {Project} from '../../store/project.js';
import {findExecutable} from '../../system/executable.js';
import {remove, tryStat, writeWhole} from '../../system/files.js';
import {newId} from '../../system/ids.js';
import {count} from '../../text/template.js';
import {refuseDraft} from '../sessions/draft.js';
import {stopSession} from '../sessions/stop.js';
import {folderField} from '../worktrees/list.js';
import {listRunningIn, listUnlanded, refuseUnnamed, removableWorktree} from '../worktrees/remove.js';
import {describeIgnored} from '../worktrees/text.js';
import {deleteBranch} from './merge.js';
import {refuseUnlessIdle} from './plan.js';
import {listSome} from './text.js';

const scratchPath = ({store}: Project) => join(store, 'live', `${newId()}.git`);

const changedMeanwhile = (what: string) =>
	new ForklineError('plan-changed', `${what} changed meanwhile, so nothing was done`, 'try again');

function requireTop(path: string): string {
	if (tryStat(path) && isInRepository(path)) return findTopFolder(path);
	throw new ForklineError('no-git', `${path} is gone, or is not in a repository`, 'select a session that works in one');
}

/** What Forkline has copied into a worktree, such as `.env`, is never committed. */
async function readWork(top: string) {
	const status = await readStatus(top);
	const {files} = readProvided(top);
	return {...status, dirty: status.dirty.filter(({status, path}) => status !== '??' || !files.has(path))};
}

const nameFile = ({status, path}: {status: string; path: string}) =>
	`${status === '??' ? 'new' : status.includes('D') ? 'deleted' : 'changed'} ${path}`;

const findBase = async (top: string) => readBaseBranch(top) ?? (await findDefaultBranch(top));

export const survey = operation({
	name: 'surveyBranch',
	summary: "say what is left to do with a folder's branch",
	input: z.object({path: folderField()}),
	output: () =>
		z.object({
			isOurs: safe.flag,
			branch: safe.orNull(safe.line),
			uncommitted: safe.list(safe.line, 200_000),
			hasLanded: safe.flag,
			mayPush: safe.flag,
		}),
	effect: 'reads',
	offeredTo: ['screen', 'remote'],
	async run({project}, {path}) {
		const top = requireTop(path);
		const {branch, dirty} = await readWork(top);
		const isOurs = readWorktreeKind(top) === 'ours';
		const mayHaveLanded = isOurs && branch !== null && dirty.length === 0;
		const hasLanded = mayHaveLanded && (await listUnlanded(project, {path: top, branch, ours: true})).length === 0;
		const remote = branch && branch !== (await findBase(top)) && (await findPushRemote(top, branch));
		// A paused merge or rebase is no work to commit, and the landing says so.
		const uncommitted = readOperation(findRecord(top)) ? [] : dirty.map(nameFile);
		return {isOurs, branch, uncommitted, hasLanded, mayPush: Boolean(remote && findExecutable('gh'))};
	},
});

export const commit = operation({
	name: 'commitWork',
	summary: "commit a folder's uncommitted files, if they are those that were shown",
	input: z.object({path: folderField(), message: z.string(), files: z.array(z.string())}),
	output: () => z.object({commit: safe.line}),
	effect: 'writes',
	offeredTo: ['screen', 'remote'],
	async run({project}, {path, message, files}) {
		const top = requireTop(path);
		if (message.trim() === '') throw usageError('a commit needs a message', 'type one');
		for (const session of listRunningIn(project, top)) refuseUnlessIdle(project, session, true);
		const {dirty} = await readWork(top);
		if (dirty.map(nameFile).join('\0') !== files.join('\0')) throw changedMeanwhile('the files have');
		const added = dirty.flatMap(({status, path: file}) => (status === '??' ? `${file.replace(/\/$/, '')}\0` : []));
		await gitOutput(top, ['update-index', '--add', '-z', '--stdin'], {input: added.join('')});
		await gitOutput(top, ['add', '--update', ...outsideOwnFolder]);
		const file = scratchPath(project);
		writeWhole(file, message);
		await runGitAtLength(top, ['commit', `--file=${file}`], scratchPath(project)).finally(() => remove(file));
		return {commit: await gitOutput(top, ['log', '-1', '--format=%h %s'])};
	},
});

/** What a push would send where. `pull` is the address of a pull request that is open already. */
async function planPush(top: string) {
	const {branch, head} = await readStatus(top);
	const remote = branch && (await findPushRemote(top, branch));
	const base = await findBase(top);
	if (!branch || !head || !remote || !base)
		throw new ForklineError('no-base', `${top} has no branch, base or remote for a pull request`, 'push it yourself');
	const {pr, unavailable} = await askForge(top, branch);
	if (unavailable && !pr)
		throw new ForklineError('gh-failed', `${unavailable}, so nothing was pushed`, 'run `gh auth status`');
	const addresses = await listPushAddresses({top, name: remote});
	const commits = await gitLines(top, ['log', '--format=%h %s', head, '--not', `--remotes=${remote}`, '--']);
	const pull = pr?.state === 'OPEN' ? pr.url : null;
	return {branch, tip: head, base, remote, address: addresses.join(', '), commits, pull};
}

export const publish = operation({
	name: 'publishBranch',
	summary: "push a folder's branch, and open a pull request unless it has one",
	input: z.object({path: folderField(), agreed: z.optional(z.string())}),
	output() {
		const {line} = safe;
		const commits = safe.list(line, 100_000);
		return z.object({
			branch: line,
			tip: line,
			base: line,
			remote: line,
			address: line,
			commits,
			pull: safe.orNull(line),
		});
	},
	effect: 'writes',
	offeredTo: ['screen', 'remote'],
	async run({project}, {path, agreed}) {
		const top = requireTop(path);
		const plan = await planPush(top);
		const {branch, tip, base, remote} = plan;
		if (agreed === undefined) return plan;
		if (agreed !== `${branch} ${tip} ${remote}`) throw changedMeanwhile(`${branch} has`);
		const reference = `refs/heads/${branch}`;
		const flags = ['--set-upstream', '--no-follow-tags'];
		await runGitAtLength(top, ['push', ...flags, '--', remote, `${reference}:${reference}`], scratchPath(project));
		if (plan.pull) return plan;
		const baseTip = await findBranchTip(top, base);
		const own = await gitLines(
			top,
			[
				'log',
				'--reverse',
				'-z',
				'--no-merges',
				'--format=%B',
				tip,
				'--not',
				...(baseTip ? [baseTip] : []),
				`--remotes=*/${base}`,
				'--',
			],
			'\0',
		);
		const [title = branch, ...rest] = (own[0] ?? branch).split('\n');
		const body = own.length > 1 ? own.slice(0, 100).map(each => `- ${each.split('\n')[0]}`) : rest;
		const created = await runGh(
			top,
			['pr', 'create', `--base=${base}`, `--title=${title}`, `--body=${body.join('\n').trim()}`],
			askedTimeout,
		);
		if (created.ok) return {...plan, pull: created.value.trim().split('\n').at(-1) ?? null};
		const cause = await describeGhFailure(created, 'gh opened no pull request', askedTimeout);
		throw new ForklineError('gh-failed', `${branch} was pushed, but ${cause}`, `run \`gh pr create\` in ${top}`);
	},
	question({branch, tip, base, remote, address, commits, pull}, {input}) {
		if (input.agreed !== undefined) return undefined;
		return {
			text: `Push ${branch}?`,
			lines: [
				`To ${remote}, at ${address}.`,
				pull
					? `That adds to ${pull}.`
					: `Then gh opens a pull request into ${base}, with the commits' messages as its text.`,
				`${count(commits.length, 'commit')} that ${remote} is not known to have`,
				...listSome(commits, 8),
			],
			yes: pull ? 'Push' : 'Push, and open it',
			agreed: {agreed: `${branch} ${tip} ${remote}`},
			isAnswered: false,
		};
	},
	text: ({branch, pull}) => `Pushed ${branch}: ${pull}`,
});

export const discard = operation({
	name: 'deleteLanded',
	summary: 'delete a branch that has landed, with its worktree, and stop the idle sessions there',
	input: z.object({path: folderField(), agreed: z.optional(z.array(z.string()))}),
	output: () =>
		z.object({
			path: safe.line,
			branch: safe.line,
			tip: safe.line,
			ignored: safe.list(safe.line, 100_000),
			sessions: safe.list(safe.line),
		}),
	effect: 'destroys',
	offeredTo: ['screen', 'remote'],
	async run({project}, {path: folder, agreed}) {
		const top = requireTop(folder);
		const {branch, ignored} = await removableWorktree(project, top, each => refuseUnlessIdle(project, each, false));
		const tip = branch && (await findBranchTip(top, branch));
		if (!branch || !tip) throw new ForklineError('no-branch', `${top} is on no branch`, 'remove the worktree alone');
		const sessions = listRunningIn(project, top);
		for (const session of sessions) await refuseDraft(project, session);
		if (agreed) {
			refuseUnnamed(top, ignored, agreed);
			for (const {id} of sessions) await stopSession(project, id);
			if (sessions.length > 0) refuseUnnamed(top, (await removableWorktree(project, top)).ignored, agreed);
			await removeWorktree(project.root, top);
			await deleteBranch(project.root, branch, tip);
		}
		return {path: top, branch, tip, ignored, sessions: sessions.map(({name}) => name)};
	},
	question({path, branch, ignored, sessions}, {input}) {
		if (input.agreed) return undefined;
		const stops = sessions.map(name => `Stops ${name}, which is idle. Its conversation stays.`);
		return {
			text: `Delete ${branch} and its worktree?`,
			lines: [
				'It has nothing left to land.',
				...stops,
				`Removes ${path}.`,
				...describeIgnored(ignored, true),
				'Nothing changes on a remote.',
			],
			yes: 'Delete them',
			agreed: {agreed: ignored},
			isAnswered: false,
		};
	},
	text: ({branch, tip}) => `Deleted ${branch}, which was at ${tip.slice(0, 7)}, and its worktree`,
});
