import {join} from 'node:path';
import {databaseTarget} from '../../documents/database.js';
import {resolveCommit} from '../../git/branches.js';
import {findCheckout} from '../../git/checkout.js';
import {readBranchContents, readWorktreeContents} from '../../git/contents.js';
import {digest, fingerprintFile} from '../../git/snapshot.js';
import {listWorktrees} from '../../git/worktrees.js';
import type {Fingerprints, WorkItem} from './item.js';

const dependencies =
	/(^|\/)(package(-lock)?\.json|npm-shrinkwrap\.json|[^/]*\.lockb?|pnpm-lock\.yaml|go\.(mod|sum)|Cargo\.toml|requirements[^/]*\.txt|pyproject\.toml|Pipfile|Gemfile|composer\.json|pom\.xml|build\.gradle(\.kts)?|mix\.exs)$/;
const config =
	/^(\.|config\/)|(^|\/)(\.[^/]+|[^/]*config[^/]*\.(json|[cm]?[jt]s)|[^/]+\.(ya?ml|toml|ini|cfg|conf)|Dockerfile|Makefile)$/;

const aspectOf = (path: string) => (dependencies.test(path) ? 'dependencies' : config.test(path) ? 'config' : 'code');

/** What evidence would rest on now: the item's branch as it is checked out, or as it is committed if it is not. */
export async function takeFingerprints(
	{branch, base}: Pick<WorkItem, 'branch' | 'base'>,
	cwd: string,
): Promise<Fingerprints> {
	const here = findCheckout(cwd)?.top;
	const worktree = here && branch ? (await listWorktrees(here)).find(each => each.branch === branch)?.path : here;
	const contents = worktree
		? await readWorktreeContents(worktree)
		: here && branch
			? await readBranchContents(here, branch)
			: new Map<string, string>();
	const top = worktree ?? here ?? cwd;
	// These are usually ignored by git.
	for (const name of ['.env', '.env.local'])
		if (!contents.has(name)) contents.set(name, fingerprintFile(join(top, name)));
	const files = [...contents].filter(([path]) => !path.startsWith('.forkline/')).sort();
	const of = (aspect: string) => digest(files.filter(([path]) => aspectOf(path) === aspect).join('\n'));
	const tips =
		here && base && base !== branch
			? await Promise.all([`refs/heads/${base}`, `refs/remotes/origin/${base}`].map(name => resolveCommit(here, name)))
			: [];
	const {NODE_ENV, VIRTUAL_ENV, CONDA_DEFAULT_ENV} = process.env;
	const environment = [
		process.platform,
		process.arch,
		process.version,
		databaseTarget(top),
		NODE_ENV,
		VIRTUAL_ENV,
		CONDA_DEFAULT_ENV,
	];
	return {
		code: of('code'),
		dependencies: of('dependencies'),
		config: of('config'),
		environment: digest(environment.join()),
		'base branch': digest(tips.join()),
	};
}
