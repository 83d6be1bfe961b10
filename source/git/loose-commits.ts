// Commits that belong to no history, and only carry a message or one file.
import {closeSync, openSync} from 'node:fs';
import {ForklineError} from '../errors.js';
import {askGit, gitLines, gitOutput, runGit} from './git.js';
import type {Scratch} from './pack.js';

export type Person = {name: string; email: string};

/** Who git says the user is; nothing if it has not been told. */
export async function readAuthor(top: string): Promise<Person | undefined> {
	const result = await runGit(top, ['var', 'GIT_AUTHOR_IDENT']);
	const [, name, email = ''] = (result.ok && /^(.+) <(.*)>/.exec(result.value)) || [];
	return name === undefined ? undefined : {name, email};
}

export async function requireAuthor(top: string): Promise<Person> {
	const author = await readAuthor(top);
	if (author) return author;
	throw new ForklineError('no-author', 'git has no name for you', 'set `user.name` and `user.email` with `git config`');
}

const fileName = 'parcel';

/** It is signed if the user's commits are. */
export async function writeCommit(top: string, scratch: Scratch, message: string, file?: string): Promise<string> {
	const blob = file && (await gitOutput(top, ['hash-object', '-w', '--no-filters', '--', file], scratch));
	const tree = await gitOutput(top, ['mktree'], {...scratch, input: blob ? `100644 blob ${blob}\t${fileName}\n` : ''});
	const signs = (await askGit(top, ['config', '--type=bool', '--get', 'commit.gpgSign'])) === 'true';
	const how = {...scratch, input: message, settings: ['i18n.commitEncoding=UTF-8']};
	return gitOutput(top, ['commit-tree', ...(signs ? ['-S'] : []), tree], how);
}

/** The size of each of these that is an object of that type, by its name. */
async function measure(top: string, scratch: Scratch, names: readonly string[], type: string) {
	const args = ['cat-file', '--batch-check=%(objecttype) %(objectsize)'] as const;
	const lines = await gitLines(top, args, '\n', {...scratch, input: names.map(name => `${name}\n`).join('')});
	return names.map((name, index) => {
		const [found, size] = lines[index]?.split(' ') ?? [];
		return {name, size: found === type ? Number(size) : Number.POSITIVE_INFINITY};
	});
}

const largestCommit = 32_000;

/** What is no commit, or is too large to be one of these, is left out. */
export async function readCommits(top: string, scratch: Scratch, commits: readonly string[]) {
	const small = (await measure(top, scratch, commits, 'commit')).filter(({size}) => size <= largestCommit);
	const input = small.map(({name}) => `${name}\n`).join('');
	const args = ['log', '--no-walk=unsorted', '--stdin', '--no-notes', '-z', '--format=%H%n%an%n%ae%n%at%n%B'] as const;
	const records = input ? await gitLines(top, args, '\0', {...scratch, input}) : [];
	return records.map(record => {
		const [commit = '', name = '', email = '', seconds, ...message] = record.split('\n');
		return {
			commit,
			author: {name, email},
			at: Math.min(Date.now(), Number(seconds) * 1000 || 0),
			message: message.join('\n'),
		};
	});
}

/** Whose key the commit is signed with, if the user's git trusts that key. */
export async function readSigner(top: string, scratch: Scratch, commit: string): Promise<string | undefined> {
	const result = await runGit(top, ['log', '-1', '--format=%G? %GS', commit, '--'], scratch);
	return result.ok ? /^G (.+)/.exec(result.value)?.[1] : undefined;
}

/** Writes a commit's file to `path`. Returns false if it has none of that size. */
export async function extractFile(top: string, scratch: Scratch, commit: string, size: number, path: string) {
	const name = `${commit}:${fileName}`;
	if ((await measure(top, scratch, [name], 'blob'))[0]?.size !== size) return false;
	const output = openSync(path, 'w', 0o600);
	await gitOutput(top, ['cat-file', 'blob', name], {...scratch, output}).finally(() => closeSync(output));
	return true;
}
