import {type Claim, findClaims} from './claims.js';
import {type Block, blockText, parseOutline} from './outline.js';
import {findFileReferences} from './references.js';
import {findRisks} from './risks.js';
import type {Section} from './sections.js';

const longestPart = 4000;

const criteriaHeading = /criteria|acceptance|definition of done|done when/;
const tickedOff = /^(\[x\]|✅|✓|~~)/i;
const fixedThread = /^\W*FIXED\b/;
const emptyCheckbox = /^\[ \] /;
/** A list marker, with the empty checkbox that may follow it. */
const listMarker = /^(\d+[.)]|[-*+]) (\[ \] )?/;
/** Words that so many commands have that they tell none apart. */
const commonWord = /^(npm|npx|pnpm|yarn|run|cargo|python3?|node|make|bash|exec|src|lib|the|and|git)$/;
const pathLike = /\S*[/.]\w\S*/g;
const wordBreak = /[^\p{L}\p{N}]+/u;
const commandStart = /^[a-z./]/;

function joinBlocks(blocks: readonly Block[]): string {
	const text = blocks.map(blockText).join('\n');
	if (text.length <= longestPart) return text;
	return `${text.slice(0, text.lastIndexOf(' ', longestPart))} … (more in the document)`;
}

const isCriterion = ({part, marker}: Block) => Boolean(marker) && criteriaHeading.test(part);
const isMet = ({text}: Block) => tickedOff.test(text);
const isTopItem = ({marker, depth}: Block) => Boolean(marker) && depth === 1;

/** The writer's own account, without Forkline's record, the criteria and the list of checks. */
const isAccount = (block: Block) => block.own !== 'record' && !isCriterion(block) && block.part !== 'checks';

/** The first item that is not ticked off, with what is nested in it; with no list, the first paragraph. */
function findFirstAction(steps: readonly Block[]): Block[] {
	const start = steps.findIndex(block => isTopItem(block) && !isMet(block));
	if (start < 0) {
		const isFollowedByCode = steps[1]?.kind === 'code';
		return steps.filter(({depth}) => depth === 0).slice(0, isFollowedByCode ? 2 : 1);
	}
	const end = steps.findIndex((block, index) => index > start && (block.depth === 0 || isTopItem(block)));
	return steps.slice(start, end < 0 ? undefined : end);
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

/** What a receiver needs first, from any Markdown handoff. */
export function extractBriefing(text: string) {
	const outline = parseOutline(text);
	const body = outline.filter(({kind}) => kind !== 'heading');
	const under = (...names: (Section | undefined)[]) => body.filter(({section}) => names.includes(section));

	const threads = under('open-threads');
	const nextSteps = under('immediate-next-step').filter(isAccount);
	const todos = threads.filter(block => block.text.startsWith('[ ]'));
	const action = joinBlocks(findFirstAction(nextSteps.length > 0 ? nextSteps : todos)).replace(listMarker, '');
	const unmetCriterion = body.find(block => isCriterion(block) && !isMet(block));

	return {
		context: joinBlocks(under(undefined, 'objective', 'key-decisions', 'constraints').filter(isAccount)),
		state: joinBlocks(under('current-state').filter(isAccount)),
		open: joinBlocks(threads.filter(block => !fixedThread.test(block.text))),
		next: action,
		criterion: unmetCriterion?.text.replace(emptyCheckbox, '') ?? null,
		checks: listNeededChecks(action, outline),
		risks: findRisks(text, outline),
	};
}
