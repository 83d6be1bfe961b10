// What a repository can be known by after its whole history has been rewritten.
import {tryStat} from '../system/files.js';
import {findRemoteAddress} from './branches.js';
import {findSharedGitFolder} from './checkout.js';
import {digest} from './file-state.js';

/** Both are digests, since an address may hold a password. */
export type Identity = {gitFolder?: string; origin?: string};

/** The same for each way to write one address: over SSH or HTTPS, with or without a user, a port or `.git`. */
export function digestAddress(address: string): string {
	const withoutScheme = address.replace(/^[a-z+]+:\/\//i, '');
	const withoutUser = withoutScheme.replace(/^[^/]*@/, '');
	const hostAndPath = withoutUser.replace(/^([^/:]+):(\d+\/|\/)?/, '$1/');
	return digest(hostAndPath.replace(/(\/?\.git|\/\.)?\/?$/, ''));
}

export async function readIdentity(top: string): Promise<Identity> {
	const folder = findSharedGitFolder(top);
	const stat = folder === undefined ? undefined : tryStat(folder);
	const origin = await findRemoteAddress(top);
	return {
		// Inodes are used again, so one with no time of birth identifies nothing.
		gitFolder: stat?.birthtimeMs ? digest(`${stat.ino} ${stat.birthtimeMs}`) : undefined,
		origin: origin ? digestAddress(origin) : undefined,
	};
}
