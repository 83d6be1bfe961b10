// What a document's writer and its receiver are both told of. A receiver's hook runs this, so it loads no scanner.
import {dirname} from 'node:path';
import {findCheckout} from '../../git/checkout.js';
import {findClaims} from '../parse/claims.js';
import {type Block, isCriterion, listProseLines, type ProseLine} from '../parse/outline.js';
import type {Section} from '../parse/sections.js';
import {checkCommitReferences, checkFileReferences} from './check-references.js';
import {checkScripts} from './check-scripts.js';
import {byLine, type Finding} from './finding.js';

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
const sectionsOfWishes: (Section | undefined)[] = ['immediate-next-step', 'verification', 'constraints'];

function assertsPass(text: string): boolean {
	const sentences = text.replace(/`[^`]*`/g, '§').split(/[.;] /);
	return sentences.some(sentence => passWord.test(sentence) && checkWord.test(sentence) && !notAsserted.test(sentence));
}

function checkLabels(prose: readonly ProseLine[]): Finding[] {
	const statements = prose.filter(
		({text, block}) =>
			!block.quoted && !isCriterion(block) && !sectionsOfWishes.includes(block.section) && assertsPass(text),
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
