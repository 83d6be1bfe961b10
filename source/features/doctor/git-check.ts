// The checks of git, of the repository, and of gh.
import {findCheckout, isInRepository} from '../../git/checkout.js';
import {runGh} from '../../git/gh.js';
import {gitLines, readGitVersion} from '../../git/git.js';
import {readStatus} from '../../git/status.js';
import {describeIfTooOld, parseVersion} from '../../git/versions.js';
import {findExecutable} from '../../system/executable.js';
import {type Finding, ok, warning} from './finding.js';

export async function checkGit(): Promise<Finding> {
	const version = await readGitVersion();
	if (!version) {
		return warning('git was not found', 'install it; without it, handoffs record nothing of the repository');
	}
	const tooOld = describeIfTooOld('git', version);
	if (tooOld) return {status: 'problem', detail: tooOld, hint: 'upgrade git'};
	const cwd = process.cwd();
	if (!isInRepository(cwd)) {
		return warning(
			`git ${version}; this folder is not in a repository`,
			'the folder is the project; `git init` makes it a repository',
		);
	}
	const checkout = findCheckout(cwd);
	const [isBare] = await gitLines(cwd, ['rev-parse', '--is-bare-repository']);
	if (!checkout || isBare === 'true') return ok(`git ${version}; this folder is a bare repository`);
	// Reading the status throws if the index or the branch is damaged.
	const {head} = await readStatus(checkout.top);
	if (head) return ok(`git ${version}`);
	return warning(`git ${version}; the repository has no commits`, 'commit once, so that handoffs can name a commit');
}

export async function checkGh(): Promise<Finding> {
	if (!findExecutable('gh')) return ok('not installed; pull requests and issues are not followed');
	const result = await runGh('/', ['--version']);
	if (!result.ok) return warning(`gh does not run: ${result.reason}`, 'install it again, to follow pull requests');
	const tooOld = describeIfTooOld('gh', result.value);
	if (tooOld) return warning(tooOld, 'upgrade gh, to follow pull requests');
	return ok(`gh ${parseVersion(result.value) ?? 'of an unknown version'}`);
}
