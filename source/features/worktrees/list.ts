import * as z from 'zod/mini';
import {isInRepository, readBranch} from '../../git/checkout.js';
import {listWorktrees, readBaseBranch, readWorktreeKind} from '../../git/worktrees.js';
import {field, machineField, operation} from '../../operation.js';
import * as safe from '../../remote/schemas.js';
import {table} from '../../text/table.js';

export const worktreeSchema = () => z.object({path: safe.line, branch: safe.orNull(safe.line), ours: safe.flag});

export const folderField = () => field(z.string(), {names: 'folder'});

export const listAll = operation({
	name: 'worktree list',
	summary: "list the project's worktrees",
	input: z.object({machine: machineField()}),
	output: () => z.object({worktrees: safe.list(worktreeSchema()), isRepository: safe.flag}),
	effect: 'reads',
	offeredTo: ['shell', 'remote'],
	run: async ({project: {root}}) => ({worktrees: await listWorktrees(root), isRepository: isInRepository(root)}),
	json: ({worktrees}) => ({worktrees}),
	text: ({worktrees, isRepository}) =>
		table(
			worktrees.map(({path, branch, ours}) => [branch ?? '(detached)', path, ours ? 'made by Forkline' : '']),
			isRepository ? 'This repository has no worktree.' : 'This folder is not in a repository.',
		),
});

export const describe = operation({
	name: 'describeWorktree',
	summary: 'say, with no process started, what kind of worktree holds a folder: none outside git, or if it is gone',
	input: z.object({path: folderField()}),
	output: () =>
		z.object({
			kind: safe.orNull(z.enum(['main', 'ours', 'other'])),
			branch: safe.orNull(safe.line),
			base: safe.orNull(safe.line),
		}),
	effect: 'reads',
	offeredTo: ['screen', 'remote'],
	async run(_, {path}) {
		const kind = readWorktreeKind(path) ?? null;
		const base = kind === 'ours' ? readBaseBranch(path) : undefined;
		return {kind, branch: readBranch(path) ?? null, base: base ?? null};
	},
});
