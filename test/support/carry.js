// What the tests of carrying share.
import {firstLineMark} from './script.js';

/** Everything of a repository that a fork must leave alone: its references, its index and the state of its files. */
export async function describeCheckout(world, folder = world.project) {
	const git = (...args) => world.git('-C', folder, '--no-optional-locks', ...args);
	return {
		references: (await git('for-each-ref', '--format=%(refname) %(objectname)')).split('\n'),
		head: await git('rev-parse', '--symbolic-full-name', 'HEAD'),
		...(await describeChanges(world, folder)),
	};
}

/** The commit, and the uncommitted work on top of it. */
export async function describeChanges(world, folder = world.project) {
	const git = (...args) => world.git('-C', folder, '--no-optional-locks', ...args);
	return {
		commit: await git('rev-parse', 'HEAD'),
		status: await git('status', '--porcelain', '--untracked-files=all'),
		staged: await git('diff', '--cached', '--binary'),
		unstaged: await git('diff', '--binary'),
	};
}

/** The first lines that a world's model has been sent, one for each time that a receiver began with one. */
export const listFirstLines = world => world.model.requests.filter(request => request.last.includes(firstLineMark));

/** What the receiver of a document was first sent. */
export const firstRequestOn = (world, path) =>
	world.model.received(request => request.last.includes(`${firstLineMark} ${path}`));
