import {homedir} from 'node:os';
import {basename, dirname, join, resolve} from 'node:path';
import {commitExists} from '../../git/history.js';
import {listKnownCommits, listProjectFiles} from '../../git/listings.js';
import {readText, tryStat} from '../../system/files.js';
import {askGit, gitFailureWords} from '../ask-git.js';
import type {ProseLine} from '../parse/outline.js';
import {type FileReference, findCommitHashes, findFileReferences} from '../parse/references.js';
import type {Finding} from './finding.js';

const largestCounted = 16 * 1024 * 1024;
const mostCommits = 50;
const homePrefix = /^~(?=\/)/;
/** A path that says where it starts is not the end of a longer one. */
const anchoredPath = /^(\.{0,2}|~)\//;

function countLines(path: string): number {
	const stat = tryStat(path);
	if (!stat?.isFile() || stat.size >= largestCounted) return Infinity;
	return readText(path)?.replace(/\n$/, '').split('\n').length ?? Infinity;
}

/** A bare name may be a mere mention, and a file that a next step names may be still to make. */
function shouldExist({path, line}: FileReference, {block: {section}}: ProseLine): boolean {
	if (line || section === 'references') return true;
	return path.includes('/') && section !== 'immediate-next-step';
}

/** The repository's files and folders, by their last name. */
async function indexByName(top: string): Promise<Map<string, string[]>> {
	const paths = new Set(await listProjectFiles(top));
	for (const path of paths) paths.add(dirname(path));
	const index = new Map<string, string[]>();
	for (const path of paths) {
		const namesakes = index.get(basename(path)) ?? [];
		namesakes.push(join(top, path));
		index.set(basename(path), namesakes);
	}
	return index;
}

function findByEnding(path: string, index: Map<string, string[]>): string[] {
	const ending = `/${path.replace(/\/$/, '')}`;
	return (index.get(basename(path)) ?? []).filter(file => file.endsWith(ending) && tryStat(file));
}

function describeFault(
	{path, line = 0}: FileReference,
	files: readonly string[],
	lengths: Map<string, number>,
): string | undefined {
	if (files.length === 0) return `${path} does not exist`;
	let longest = 0;
	for (const file of files) {
		if (longest >= line) break;
		const length = lengths.get(file) ?? countLines(file);
		lengths.set(file, length);
		longest = Math.max(longest, length);
	}
	return longest >= line ? undefined : `${path} has no line ${line}; it ends at ${longest}`;
}

/** References to files that are in none of the folders, and that no path in the repository at `top` ends in. */
export async function checkFileReferences(
	prose: readonly ProseLine[],
	folders: readonly string[],
	top?: string,
	oldTop?: string,
): Promise<Finding[]> {
	const references = prose.flatMap(place =>
		findFileReferences(place.text)
			.filter(each => shouldExist(each, place))
			.map(each => ({...each, at: place.line})),
	);
	const filesByPath = new Map<string, string[]>();
	for (const path of new Set(references.map(each => each.path))) {
		const isMoved = top && oldTop && path.startsWith(`${oldTop}/`);
		const here = isMoved ? top + path.slice(oldTop.length) : path.replace(homePrefix, homedir());
		const candidates = folders.map(folder => resolve(folder, here));
		filesByPath.set(path, [...new Set(candidates)].filter(tryStat));
	}

	const unfound = [...filesByPath].filter(([path, files]) => files.length === 0 && !anchoredPath.test(path));
	const index = top && unfound.length > 0 ? await askGit(() => indexByName(top)) : undefined;
	if (index?.ok) for (const [path] of unfound) filesByPath.set(path, findByEnding(path, index.value));

	const lengths = new Map<string, number>();
	return references.flatMap(({at: line, ...reference}) => {
		const files = filesByPath.get(reference.path) ?? [];
		if (files.length === 0 && index && !index.ok && !anchoredPath.test(reference.path))
			return {rule: 'unchecked-reference', line, message: gitFailureWords(`where ${reference.path} is`, index.reason)};
		const message = describeFault(reference, files, lengths);
		return message ? {rule: 'dead-reference', line, message} : [];
	});
}

/** References to commits that the repository lacks, or that git could not be asked about. */
export async function checkCommitReferences(prose: readonly ProseLine[], repository: string): Promise<Finding[]> {
	const all = prose.flatMap(({text, line}) => findCommitHashes(text).map(hash => ({hash, line})));
	const commits = all.slice(0, mostCommits);
	if (commits.length === 0) return [];
	// One call settles the commits that exist. A hash that is left may still name another kind of object.
	const known = await askGit(() =>
		listKnownCommits(
			repository,
			commits.map(({hash}) => hash),
		),
	);
	const isKnown = (hash: string) => known.ok && known.value.some(full => full.startsWith(hash.toLowerCase()));
	const findings: Finding[] = [];
	for (const {hash, line} of commits.filter(each => !isKnown(each.hash))) {
		const exists = await askGit(() => commitExists(repository, hash));
		if (!exists.ok)
			findings.push({
				rule: 'unchecked-reference',
				line,
				message: gitFailureWords(`about commit ${hash}`, exists.reason),
			});
		else if (!exists.value)
			findings.push({rule: 'dead-reference', line, message: `commit ${hash} is not in this repository`});
	}
	return findings;
}
