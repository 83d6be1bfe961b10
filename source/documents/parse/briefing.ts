import {type Claim, findClaims} from './claims.js';
import {findFirstAction, findUnmetCriterion, isAccount} from './next-step.js';
import {type Block, blockText, isWritersHeading} from './outline.js';
import {findFileReferences} from './references.js';
import type {Section} from './sections.js';
import {splitWordBlocks} from './user-words.js';

const longestPart = 4000;
const mostHeadings = 60;
const longestHeading = 120;

const fixedThread = /^\W*FIXED\b/;
/** A list marker, with the empty checkbox that may follow it. */
const listMarker = /^(\d+[.)]|[-*+]) (\[ \] )?/;
/** Words that so many commands have that they tell none apart. */
const commonWord = /^(npm|npx|pnpm|yarn|run|cargo|python3?|node|make|bash|exec|src|lib|the|and|git)$/;
const pathLike = /(?<!\S)\S*[/.]\w\S*/g;
const wordBreak = /[^\p{L}\p{N}]+/u;
const commandStart = /^[a-z./]/;

function joinBlocks(blocks: readonly Block[]): string {
	const text = blocks.map(blockText).join('\n');
	if (text.length <= longestPart) return text;
	const lastSpace = text.lastIndexOf(' ', longestPart);
	const cut = lastSpace > longestPart / 2 ? lastSpace : longestPart;
	return `${text.slice(0, cut)} … (more in the document)`;
}

function listKeywords(text: string): string[] {
	const words = text.toLowerCase().split(wordBreak);
	const singular = words.map(word => word.replace(/s$/, ''));
	return singular.filter(word => word.length > 2 && !commonWord.test(word));
}

/** The first piece of code in a claim that is neither a file nor a call of a function. */
function findCommand({spans}: Claim): string | undefined {
	const isFile = (span: string) => findFileReferences(`\`${span}\``).length > 0;
	return spans.find(span => !isFile(span) && commandStart.test(span) && !span.endsWith(')'));
}

/** An action needs a check that it names, that is about a file it names, or whose command's own words it uses. */
function listNeededChecks(action: string, outline: readonly Block[]): string[] {
	const files = findFileReferences(action).map(({path}) => path);
	const actionWords = new Set(listKeywords(action.replace(pathLike, ' ')));
	const needed = new Set<string>();
	for (const claim of findClaims(outline)) {
		const command = findCommand(claim);
		if (!command) continue;
		const commandWords = listKeywords(command);
		const sharesFile = files.some(path => claim.text.includes(path));
		const sharesWords = commandWords.length > 0 && commandWords.every(word => actionWords.has(word));
		if (action.includes(command) || sharesFile || sharesWords) needed.add(command);
	}
	return [...needed];
}

/** The writer's headings, each with its line, counted from 1. */
function listHeadings(outline: readonly Block[]) {
	const headings = outline.filter(isWritersHeading);
	return headings
		.slice(0, mostHeadings)
		.map(({start, level = 1, text}) => ({line: start + 1, level, text: text.slice(0, longestHeading)}));
}

/** What a receiver needs first, from any Markdown handoff. */
export function extractBriefing(outline: readonly Block[]) {
	const body = outline.filter(({kind, own}) => kind !== 'heading' && (!own || own === 'record'));
	const under = (...names: (Section | undefined)[]) => body.filter(({section}) => names.includes(section));
	const action = joinBlocks(findFirstAction(outline)).replace(listMarker, '');

	return {
		fromAgents: joinBlocks(splitWordBlocks(outline).agents) || undefined,
		context: joinBlocks(under(undefined, 'objective', 'key-decisions', 'constraints').filter(isAccount)),
		state: joinBlocks(under('current-state').filter(isAccount)),
		open: joinBlocks(under('open-threads').filter(block => !fixedThread.test(block.text))),
		next: action,
		criterion: findUnmetCriterion(outline) ?? null,
		checks: listNeededChecks(action, outline),
		/** Where no next step is found, the headings show the reader where to look. */
		outline: action === '' ? listHeadings(outline) : [],
	};
}
