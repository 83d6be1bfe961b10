import {basename, dirname} from 'node:path';
import {gitLines} from './git.js';
import {outsideOwnFolder} from './snapshot.js';

export async function isAncestor(top: string, commit: string, of: string): Promise<boolean> {
	return (await gitLines(top, ['rev-list', '-1', commit, `^${of}`, '--']))?.length === 0;
}

export const commitsBetween = async (top: string, from: string | null, to: string) =>
	(await gitLines(top, ['log', '--no-show-signature', '--format=%h %s', from ? `${from}..${to}` : to, '--'])) ?? [];

export const filesBetween = (top: string, from: string, to: string) =>
	gitLines(top, ['diff', '--name-only', '--no-renames', '-z', from, to, ...outsideOwnFolder], '\0');

export const isShallow = async (top: string) =>
	(await gitLines(top, ['rev-parse', '--is-shallow-repository']))?.[0] === 'true';

export const commitExists = async (top: string, hash: string) =>
	(await gitLines(top, ['cat-file', '-t', hash]))?.length === 1;

/** Where HEAD stood at a time, by the reflog. */
export async function headAt(top: string, time: number): Promise<string | undefined> {
	const moves =
		(await gitLines(top, ['reflog', '-500', '--no-show-signature', '--date=unix', '--format=%H %gd'])) ?? [];
	return moves.find(move => Number(/\{(\d+)\}/.exec(move)?.[1]) * 1000 <= time)?.split(' ')[0];
}

/** The ids that git gives a file's content: as it lies, and as it is in the index, if it is there. */
export async function readBlobIds(path: string): Promise<{working?: string; committed?: string}> {
	const [working, staged] = await Promise.all([
		gitLines(dirname(path), ['hash-object', '--', path]),
		gitLines(dirname(path), ['ls-files', '--stage', '--', `:(literal)${basename(path)}`]),
	]);
	return {working: working?.[0], committed: staged?.[0]?.split(' ')[1]};
}
