import * as z from 'zod/mini';
import {ForklineError} from '../../errors.js';
import {findCheckout} from '../../git/checkout.js';
import {readBranchChanges, readBranchPatch, readUncommittedChanges, readUncommittedPatch} from '../../git/diff.js';
import {countDirtyFiles} from '../../git/status.js';
import {hint, step} from '../../hints.js';
import {readSessionQuickly} from '../../model/find.js';
import type {Session} from '../../model/sessions/session.js';
import {operation, sessionField, toggle} from '../../operation.js';
import * as safe from '../../remote/schemas.js';
import {tryStat} from '../../system/files.js';
import {readCurrentSession} from './current-state.js';
import {lookUpSession} from './look-up.js';

const findWorktree = ({cwd}: Session) => (tryStat(cwd) ? findCheckout(cwd)?.top : undefined);

function requireWorktree(session: Session): string {
	const top = findWorktree(session);
	if (top) return top;
	if (!tryStat(session.cwd))
		throw new ForklineError('no-git', `the session's folder is gone: ${session.cwd}`, 'see its branch with git');
	throw new ForklineError(
		'no-git',
		`"${session.name}" is not in a repository that git can read`,
		hint`run ${step('doctor')}`,
	);
}

export const diff = operation({
	name: 'diff',
	summary: "print the uncommitted changes in a session's worktree",
	input: z.object({
		session: sessionField(),
		committed: toggle('--committed', 'also print what its branch has committed since it left its base'),
	}),
	output: () =>
		z.object({diff: z.string(), committed: z.optional(z.nullable(z.object({base: safe.line, diff: z.string()})))}),
	effect: 'reads',
	offeredTo: ['shell', 'remote'],
	async run({project}, input): Promise<{diff: string; committed?: {base: string; diff: string} | null}> {
		const {id} = await lookUpSession(project, input.session);
		const top = requireWorktree(await readCurrentSession(project, id));
		const uncommitted = {diff: (await readUncommittedPatch(top)).join('\n')};
		if (!input.committed) return uncommitted;
		const branch = await readBranchPatch(top);
		return {...uncommitted, committed: branch ? {base: branch.base, diff: branch.lines.join('\n')} : null};
	},
	text: ({diff: uncommitted, committed}) =>
		[
			uncommitted || 'No uncommitted changes.',
			...(committed ? ['', `Committed since ${committed.base}:`, committed.diff] : []),
		]
			.join('\n')
			.split('\n'),
});

function changesSchema() {
	const many = 200_000;
	const file = z.object({
		path: safe.line,
		from: safe.orNull(safe.line),
		status: safe.line,
		modes: safe.orNull(safe.list(safe.line, 10)),
		added: safe.orNull(safe.amount),
		removed: safe.orNull(safe.amount),
		lines: safe.list(safe.text, many),
		omitted: safe.orNull(z.enum(['unread', 'binary', 'large', 'index-only'])),
	});
	const commits = safe.list(z.object({id: safe.line, at: safe.time, subject: safe.line}));
	const branch = z.object({base: safe.line, commits, commitCount: safe.amount, files: safe.list(file, many)});
	return z.object({
		name: safe.line,
		dirty: safe.amount,
		uncommitted: safe.list(file, many),
		branch: safe.orNull(branch),
	});
}

export const showChanges = operation({
	name: 'readChanges',
	summary: "give a session's changes file by file, with its branch's commits and the count of dirty files",
	input: z.object({session: sessionField()}),
	output: changesSchema,
	effect: 'reads',
	offeredTo: ['screen', 'remote'],
	async run({project}, input) {
		const session = readSessionQuickly(project, input.session);
		const top = requireWorktree(session);
		const [{dirty, files}, branch] = await Promise.all([readUncommittedChanges(top), readBranchChanges(top)]);
		return {name: session.name, dirty, uncommitted: files, branch: branch ?? null};
	},
});

export const countDirty = operation({
	name: 'countDirtyFiles',
	summary: "count a session's dirty files: null outside a repository, and `unknown` if git fails",
	input: z.object({session: sessionField()}),
	output: () => z.union([z.null(), safe.amount, z.literal('unknown')]),
	effect: 'reads',
	offeredTo: ['screen', 'remote'],
	async run({project}, input) {
		const top = findWorktree(readSessionQuickly(project, input.session));
		return top ? ((await countDirtyFiles(top)) ?? ('unknown' as const)) : null;
	},
});
