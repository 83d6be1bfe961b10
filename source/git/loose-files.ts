// The files of a worktree that are in no commit.
import {gitLines, literalPath} from './git.js';

/** Ignored files may be work too, such as a `.env`. These are the ones that a build makes again. */
const rebuiltFolder = /(?:^|\/)(node_modules|dist|build|target|coverage|\.next|\.venv|__pycache__|\.\w*_?cache)\//;
const rebuiltFile = /(\.pyc|\.tsbuildinfo|\.DS_Store)$/;

/** The name of the outermost folder on a path that a build makes again. */
export const findRebuiltFolder = (path: string) => rebuiltFolder.exec(path)?.[1];

/** For a file, or a folder with its slash. A file that lies in such a folder is not judged by that folder. */
export function isRebuilt(path: string): boolean {
	const lastFolder = /[^/]+\/$/.exec(path)?.[0];
	return lastFolder ? rebuiltFolder.test(lastFolder) : rebuiltFile.test(path);
}

/** What is changed, new (`??`) or ignored (`!!`). A folder that is new or ignored as a whole is one entry. */
export async function listStatusEntries(top: string): Promise<{status: string; name: string}[]> {
	const everything = ['--untracked-files=normal', '--ignored=matching', '--ignore-submodules=none'];
	const entries = await gitLines(top, ['status', '--porcelain', '-z', '--no-renames', ...everything], '\0');
	return entries.map(entry => ({status: entry.slice(0, 2), name: entry.slice(3)}));
}

/** The files at or under a path that git does not track, ignored or not. A nested repository is one entry, with a slash. */
export const listUntrackedFiles = (top: string, path: string) =>
	gitLines(top, ['ls-files', '-z', '--others', '--', literalPath(path)], '\0');
