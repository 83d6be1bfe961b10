// What a document's writer and its receiver are both told of. A receiver's hook runs this, so it loads no scanner.

import {homedir} from 'node:os';
import {basename, dirname, isAbsolute, join, relative, resolve} from 'node:path';
import * as z from 'zod/mini';
import {findCheckout} from '../../git/checkout.js';
import {commitExists, listKnownCommits, listProjectFiles} from '../../git/history.js';
import {listFolder, readJson, readText, tryStat} from '../../system/files.js';
import {findClaims} from '../parse/claims.js';
import {listStepBlocks} from '../parse/next-step.js';
import {type Block, codeSpans, isCriterion, listProseLines, type ProseLine} from '../parse/outline.js';
import {type FileReference, findCommitHashes, findFileReferences} from '../parse/references.js';
import type {Section} from '../parse/sections.js';
import {Redactor} from '../secrets/redact.js';
import {gitFailureWords, tryGit} from '../try-git.js';

/** One piece of advice on a document. Its line is counted from 1. */
export type Finding = {rule: string; line: number; message: string};

export const byLine = (one: Finding, other: Finding) => one.line - other.line;

/** A finding may quote a path or a command, and that may hold a secret. */
export async function redactFindings(findings: readonly Finding[]): Promise<Finding[]> {
	const messages = [...new Set(findings.map(({message}) => message))];
	const redacted = await new Redactor().cleanAll(messages);
	const replacements = new Map(messages.map((message, index) => [message, redacted[index]]));
	return findings.map(finding => ({...finding, message: replacements.get(finding.message) ?? ''}));
}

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
async function checkFileReferences(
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
	const index = top && unfound.length > 0 ? await tryGit(() => indexByName(top)) : undefined;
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
async function checkCommitReferences(prose: readonly ProseLine[], repository: string): Promise<Finding[]> {
	const all = prose.flatMap(({text, line}) => findCommitHashes(text).map(hash => ({hash, line})));
	const commits = all.slice(0, mostCommits);
	if (commits.length === 0) return [];
	// One call settles the commits that exist. A hash that is left may still name another kind of object.
	const known = await tryGit(() =>
		listKnownCommits(
			repository,
			commits.map(({hash}) => hash),
		),
	);
	const isKnown = (hash: string) => known.ok && known.value.some(full => full.startsWith(hash.toLowerCase()));
	const findings: Finding[] = [];
	for (const {hash, line} of commits.filter(each => !isKnown(each.hash))) {
		const exists = await tryGit(() => commitExists(repository, hash));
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

const interpreter = /^((ba|z|da|k|fi)?sh|source|\.|python[\d.]*|node|tsx|ts-node|deno|bun|ruby|perl|php|pwsh|run)$/;
const runVerb = /^((re-?)?run(ning)?|execute|launch|invoke)$/i;
const scriptEnding = /\.((ba|z)?sh|py|[cm]?[jt]s|rb|pl|php|ps1)$/;
const testFile = /[._](test|spec)\.\w+$|(^|\/)test_\w+\.py$/;
const commandBreak = /&&|[;|\n(]/;
/** What may stand before a program: a prompt, a setting, a flag, or a program that starts another. */
const preamble = /^(\$|\w+=.*|-.*|sudo|env|time|nohup|exec|npx|uv|poetry|go)$/;
const pathWord = /^[\p{L}\p{N}_.@+/-]{1,1024}$/u;

const splitWords = (text: string) => text.split(/[\s`"'*]+/).filter(Boolean);
const isPath = (word: string) => pathWord.test(word) && /[./]/.test(word);

/** `isSurelyRun` tells a command from the mere name of a file, which looks the same when it has no arguments. */
function findInCommand(command: string, isSurelyRun: boolean): string[] {
	const words = splitWords(command);
	const at = words.findIndex(word => !preamble.test(word) && !interpreter.test(word));
	const program = words[at];
	if (!program || !isPath(program)) return [];
	return isSurelyRun || words.length > 1 ? [program] : [];
}

const findInCode = (code: string, isSurelyRun: boolean) =>
	code.split(commandBreak).flatMap((command, index) => findInCommand(command, isSurelyRun || index > 0));

/** "Run scripts/seed.sh", "then bash seed.sh", and "./seed.sh" at the start of a step or after "with". */
function findInProse(text: string): string[] {
	const words = splitWords(text).map(word => word.replace(/^\(|[.,;:)]{1,3}$/g, ''));
	return words.filter((word, index) => {
		const before = words[index - 1] ?? 'with';
		if (!isPath(word)) return false;
		if (word.startsWith('./') && /^(with|using|via|then)$/i.test(before)) return true;
		const isRun = runVerb.test(before) || interpreter.test(before);
		return isRun && (scriptEnding.test(word) || word.includes('/'));
	});
}

/** A test is left out, since it is the project's test runner that vouches for it. */
export function findScriptRuns({kind, text}: Block): string[] {
	const runs =
		kind === 'code'
			? findInCode(text, true)
			: [...codeSpans(text).flatMap(span => findInCode(span, false)), ...findInProse(text)];
	return [...new Set(runs.map(path => path.replace(/^\.\//, '')))].filter(path => !testFile.test(path));
}

const mostScripts = 50;
const largestGuide = 1024 * 1024;
const guideName = /^((gnu)?makefile|readme(\..*)?|(agents|claude|gemini)\.md)$/i;
const packageSchema = z.object({scripts: z.record(z.string(), z.unknown())});

function isReadable(path: string): boolean {
	const stat = tryStat(path);
	return stat?.isFile() === true && stat.size <= largestGuide;
}

/** What a folder's package scripts, Makefile, README and instructions for agents say. */
function readGuides(folder: string): string {
	const names = listFolder(folder).filter(name => guideName.test(name));
	const guides = [...names, '.claude/CLAUDE.md'].map(name => join(folder, name)).filter(isReadable);
	const manifest = join(folder, 'package.json');
	const scripts = isReadable(manifest) ? readJson(manifest, packageSchema)?.scripts : undefined;
	return [...guides.map(readText), ...Object.values(scripts ?? {})].join('\n');
}

/** The guides of each folder from the script's own up to the top are asked, each by the path from that folder. */
function isMentioned(script: string, top: string): boolean {
	for (let folder = dirname(script); ; folder = dirname(folder)) {
		const path = relative(folder, script).replace(/[^\w/]/g, '\\$&');
		if (new RegExp(String.raw`(?<![\w.-])${path}(?![\w-]|\.\w)`).test(readGuides(folder))) return true;
		if (folder === top || folder === dirname(folder)) return false;
	}
}

function findScript(path: string, cwd: string, top: string): string | undefined {
	const file = [resolve(cwd, path), resolve(top, path)].find(each => tryStat(each)?.isFile());
	const fromTop = file && relative(top, file);
	return fromTop && !fromTop.startsWith('../') && !isAbsolute(fromTop) ? file : undefined;
}

/** A repository's script that nothing vouches for may do anything, so a step that runs one is pointed out. */
function checkScripts(outline: readonly Block[], cwd: string, top: string): Finding[] {
	const lineByPath = new Map<string, number>();
	for (const block of listStepBlocks(outline))
		for (const path of findScriptRuns(block)) if (!lineByPath.has(path)) lineByPath.set(path, block.start + 1);
	return [...lineByPath].slice(0, mostScripts).flatMap(([path, line]) => {
		const script = findScript(path, cwd, top);
		if (!script || isMentioned(script, top)) return [];
		const message = `a step runs ${relative(top, script)}, which no package script, Makefile, README or agent's instructions file mentions; read it first`;
		return {rule: 'unknown-script', line, message};
	});
}

/** A word for nothing, or what Forkline puts in a section that it cannot fill. */
const placeholder =
	/^[^\p{L}\p{N}]*((none|n\/a|nothing|tbd|todo|the scribe left this out|there are no sources to ask about)[^\p{L}\p{N}]*)?$/iu;

function checkVerification(outline: readonly Block[]): Finding[] {
	const [heading, ...body] = outline.filter(({section, own}) => section === 'verification' && !own);
	if (!heading)
		return [
			{rule: 'empty-verification', line: 1, message: 'it has no VERIFICATION section, so nothing tests its account'},
		];
	if (body.some(({text}) => !placeholder.test(text))) return [];
	return [
		{
			rule: 'empty-verification',
			line: heading.start + 1,
			message: 'VERIFICATION is empty, so nothing tests its account',
		},
	];
}

const checkWord =
	/§|\b(tests?|specs?|suites?|checks?|lint\w*|builds?|type-?check\w*|types|ci|tsc|pytest|e2e|everything)\b|\d (passed|passing)/i;
/** "Passes" with an object, as in "passes the id on", says nothing of a check. */
const passWord =
	/\b(pass(es|ed|ing)?(?! (the|an?|it|its|them|through|to|as|into)\b| §)|green|succeed(s|ed)|(is|are|was|runs?|builds?|compiles?) clean(ly)?)\b/i;
/** A wish, a condition or a denial. */
const notAsserted =
	/\b(should|must|will|would|until|unless|if|when|once|whether|make|get|keep|ensure|needs?|to pass|not|never|no longer)\b|n['’]t\b|\?/i;
/** Here a passing check is what is asked for. */
const sectionsOfGoals: (Section | undefined)[] = ['immediate-next-step', 'verification', 'constraints'];

function assertsPass(text: string): boolean {
	const sentences = text.replace(/`[^`]*`/g, '§').split(/[.;] /);
	return sentences.some(sentence => passWord.test(sentence) && checkWord.test(sentence) && !notAsserted.test(sentence));
}

function checkLabels(prose: readonly ProseLine[]): Finding[] {
	const statements = prose.filter(
		({text, block}) =>
			!block.quoted && !isCriterion(block) && !sectionsOfGoals.includes(block.section) && assertsPass(text),
	);
	const blocks = new Set(statements.map(({block}) => block));
	const unlabelled = new Set([...blocks].filter(block => findClaims([block]).length === 0));
	const message = 'it says that a check passes, with no label such as Verified or Reported, so nothing backs it';
	return statements
		.filter(({block}) => unlabelled.has(block))
		.map(({line}) => ({rule: 'unlabelled-claim', line, message}));
}

/** The messages quote paths from the document as they are, so redact the document or them. `oldTop` is its worktree on another machine. */
export async function findWeakPoints(
	outline: readonly Block[],
	path: string,
	cwd: string,
	oldTop?: string,
): Promise<Finding[]> {
	const top = findCheckout(cwd)?.top;
	const prose = listProseLines(outline);
	const [files, commits] = await Promise.all([
		checkFileReferences(prose, [cwd, top ?? cwd, dirname(path)], top, oldTop),
		top ? checkCommitReferences(prose, top) : [],
	]);
	const scripts = checkScripts(outline, cwd, top ?? cwd);
	return [...files, ...commits, ...checkVerification(outline), ...checkLabels(prose), ...scripts].sort(byLine);
}
