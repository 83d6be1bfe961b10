import {gitLines} from './git.js';

/** Every file that git tracks or would track, by its path from the top folder. */
export const listProjectFiles = (top: string) =>
	gitLines(top, ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], '\0');

/** The full hashes of the commits that these hashes name. One that names no commit is left out. */
export const listKnownCommits = (top: string, hashes: readonly string[]) =>
	gitLines(top, ['rev-list', '--no-walk', '--ignore-missing', ...hashes, '--']);
