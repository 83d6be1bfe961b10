import * as z from 'zod/mini';
import {isInRepository, listWorktreeRecords, readBranch} from '../../git/checkout.js';
import {countDirtyFiles} from '../../git/status.js';
import {listUnmergedCommits} from '../../git/unsaved-work.js';
import {listWorktrees, readBaseBranch, readMark, readWorktreeKind} from '../../git/worktrees.js';
import {field, machineField, operation} from '../../operation.js';
import * as safe from '../../remote/schemas.js';
import {tryStat} from '../../system/files.js';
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

export const unlanded = operation({
	name: 'listUnlanded',
	summary: 'list the worktrees that Forkline made and that hold work which their base lacks',
	input: z.object({}),
	effect: 'reads',
	offeredTo: ['screen'],
	async run({project: {root}}) {
		const found: {path: string; branch: string}[] = [];
		// A project with no such worktree costs no process.
		for (const {folder: path} of listWorktreeRecords(root).filter(({record}) => readMark(record))) {
			const branch = tryStat(path) && readBranch(path);
			if (branch && ((await countDirtyFiles(path)) || (await listUnmergedCommits(root, path)).length > 0))
				found.push({path, branch});
		}
		return found;
	},
});
