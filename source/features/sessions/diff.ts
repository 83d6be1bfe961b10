import * as z from 'zod/mini';
import {ForklineError} from '../../errors.js';
import {findCheckout} from '../../git/checkout.js';
import {readBranchPatch, readUncommittedPatch} from '../../git/diff.js';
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

export function requireWorktree(session: Session): string {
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
