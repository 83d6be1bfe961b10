import {homedir} from 'node:os';
import {resolve} from 'node:path';
import {commitExists} from '../../git/history.js';
import {readText, tryStat} from '../../system/files.js';
import {askGit, gitFailureWords} from '../ask-git.js';
import {type Block, isWritersProse} from '../parse/outline.js';
import {type FileReference, findCommitHashes, findFileReferences} from '../parse/references.js';
import type {Section} from '../parse/sections.js';
import type {Finding} from './finding.js';

type ProseLine = {text: string; section?: Section; line: number};

const largestCounted = 16 * 1024 * 1024;
const mostCommits = 50;
const homePrefix = /^~(?=\/)/;

function listProseLines(outline: readonly Block[]): ProseLine[] {
	return outline
		.filter(isWritersProse)
		.flatMap(block =>
			block.text.split('\n').map((text, index) => ({text, section: block.section, line: block.start + index + 1})),
		);
}

function countLines(path: string): number | undefined {
	const stat = tryStat(path);
	if (!stat?.isFile() || stat.size >= largestCounted) return undefined;
	return readText(path)?.replace(/\n$/, '').split('\n').length;
}

/** A bare name may be a mere mention, and a file that a next step names may be still to make. */
function shouldExist({path, line}: FileReference, section: Section | undefined): boolean {
	if (line || section === 'references') return true;
	return path.includes('/') && section !== 'immediate-next-step';
}

function findFault({path, line}: FileReference, folders: readonly string[]): string | undefined {
	const expanded = path.replace(homePrefix, homedir());
	const found = folders.map(folder => resolve(folder, expanded)).find(tryStat);
	if (!found) return `${path} does not exist`;
	if (!line) return undefined;
	const lastLine = countLines(found);
	return lastLine !== undefined && line > lastLine ? `${path} has no line ${line}; it ends at ${lastLine}` : undefined;
}

/** References to files that are in none of the folders. */
export function checkFileReferences(outline: readonly Block[], folders: readonly string[]): Finding[] {
	return listProseLines(outline).flatMap(({text, section, line}) => {
		const references = findFileReferences(text).filter(reference => shouldExist(reference, section));
		const faults = references.flatMap(reference => findFault(reference, folders) ?? []);
		return faults.map(message => ({rule: 'dead-reference', line, message}));
	});
}

/** References to commits that the repository lacks, or that git could not be asked about. */
export async function checkCommitReferences(outline: readonly Block[], repository: string): Promise<Finding[]> {
	const commits = listProseLines(outline).flatMap(({text, line}) => findCommitHashes(text).map(hash => ({hash, line})));
	const findings: Finding[] = [];
	for (const {hash, line} of commits.slice(0, mostCommits)) {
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
