import {join} from 'node:path';
import {databaseTarget} from '../../documents/database.js';
import {findBranchTip, findRemoteTip} from '../../git/branches.js';
import {findCheckout} from '../../git/checkout.js';
import {type Contents, readBranchContents, readWorktreeContents} from '../../git/contents.js';
import {digest, fingerprintFile} from '../../git/file-state.js';
import {listWorktrees} from '../../git/worktrees.js';
import type {Fingerprints, WorkItem} from './item.js';
import type {Aspect} from './phases.js';

type Branches = Pick<WorkItem, 'branch' | 'base'>;

const dependencyFiles =
	/(^|\/)(package(-lock)?\.json|npm-shrinkwrap\.json|[^/]*\.lockb?|pnpm-lock\.yaml|go\.(mod|sum)|Cargo\.toml|requirements[^/]*\.txt|pyproject\.toml|Pipfile|Gemfile|composer\.json|pom\.xml|build\.gradle(\.kts)?|mix\.exs)$/;
const configFiles =
	/^(\.|config\/)|(^|\/)(\.[^/]+|[^/]*config[^/]*\.(json|[cm]?[jt]s)|[^/]+\.(ya?ml|toml|ini|cfg|conf)|Dockerfile|Makefile)$/;

function classifyFile(path: string): Aspect {
	if (dependencyFiles.test(path)) return 'dependencies';
	if (configFiles.test(path)) return 'config';
	return 'code';
}

/** The branch's files as they are checked out, or as they are committed if the branch has no worktree. */
async function readFiles(cwd: string, branch: string | undefined): Promise<{top: string; contents: Contents}> {
	const here = findCheckout(cwd)?.top;
	if (!here) return {top: cwd, contents: new Map()};
	if (!branch) return {top: here, contents: await readWorktreeContents(here)};
	const worktree = (await listWorktrees(here)).find(each => each.branch === branch);
	if (!worktree) return {top: here, contents: await readBranchContents(here, branch)};
	return {top: worktree.path, contents: await readWorktreeContents(worktree.path)};
}

function fingerprintFiles(contents: Contents, aspect: Aspect): string {
	const files = [...contents].filter(([path]) => !path.startsWith('.forkline/') && classifyFile(path) === aspect);
	return digest(files.sort().join('\n'));
}

function fingerprintEnvironment(top: string): string {
	const {platform, arch, version, env} = process;
	const parts = [platform, arch, version, databaseTarget(top), env.NODE_ENV, env.VIRTUAL_ENV, env.CONDA_DEFAULT_ENV];
	return digest(parts.join());
}

async function fingerprintBase(cwd: string, {branch, base}: Branches): Promise<string> {
	const here = findCheckout(cwd)?.top;
	if (!here || !base || base === branch) return digest('');
	const tips = await Promise.all([findBranchTip(here, base), findRemoteTip(here, base)]);
	return digest(tips.join());
}

/** What evidence would rest on now. These are compared with stored ones, so how they are made must not change. */
export async function takeFingerprints(branches: Branches, cwd: string): Promise<Fingerprints> {
	const {top, contents} = await readFiles(cwd, branches.branch);
	// These are usually ignored by git.
	for (const name of ['.env', '.env.local']) {
		if (!contents.has(name)) contents.set(name, fingerprintFile(join(top, name)));
	}
	return {
		code: fingerprintFiles(contents, 'code'),
		dependencies: fingerprintFiles(contents, 'dependencies'),
		config: fingerprintFiles(contents, 'config'),
		environment: fingerprintEnvironment(top),
		'base branch': await fingerprintBase(cwd, branches),
	};
}
