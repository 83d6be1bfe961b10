import {findClaims} from './claims.js';
import {type Block, blockText, parseOutline} from './outline.js';
import {findFileReferences} from './references.js';
import {findRisks} from './risks.js';
import type {Section} from './sections.js';

const longestPart = 4000;

function joined(blocks: readonly Block[]): string {
	const text = blocks
		.filter(({kind}) => kind !== 'heading')
		.map(blockText)
		.join('\n');
	return text.length > longestPart
		? `${text.slice(0, text.lastIndexOf(' ', longestPart))} … (more in the document)`
		: text;
}

const isCriterion = ({part, marker}: Block) =>
	Boolean(marker) && /criteria|acceptance|definition of done|done when/.test(part);
const isMet = ({text}: Block) => /^(\[x\]|✅|✓|~~)/i.test(text);

/** The first item that is not ticked off, with what is nested in it; with no list, the first paragraph. */
function firstAction(next: readonly Block[]): Block[] {
	const start = next.findIndex(block => block.marker && block.depth === 1 && !isMet(block));
	if (start < 0) return next.filter(({depth}) => depth === 0).slice(0, next[1]?.kind === 'code' ? 2 : 1);
	const end = next.findIndex(
		(block, index) => index > start && (block.depth === 0 || (block.depth === 1 && block.marker)),
	);
	return next.slice(start, end < 0 ? undefined : end);
}

const common = /^(npm|npx|pnpm|yarn|run|cargo|python3?|node|make|bash|exec|src|lib|the|and|git)$/;
const wordsOf = (text: string) =>
	text
		.toLowerCase()
		.split(/[^\p{L}\p{N}]+/u)
		.map(word => word.replace(/s$/, ''))
		.filter(word => word.length > 2 && !common.test(word));

/** An action needs a check that it names, that is about a file it names, or whose command's own words it uses. */
function checksFor(action: string, outline: readonly Block[]): string[] {
	const files = findFileReferences(action).map(({path}) => path);
	const words = new Set(wordsOf(action.replace(/\S*[/.]\w\S*/g, ' ')));
	const needed = findClaims(outline).flatMap(({spans, text}) => {
		const command = spans.find(
			span => findFileReferences(`\`${span}\``).length === 0 && /^[a-z./]/.test(span) && !span.endsWith(')'),
		);
		if (!command) return [];
		const own = wordsOf(command);
		return action.includes(command) ||
			files.some(path => text.includes(path)) ||
			(own.length > 0 && own.every(word => words.has(word)))
			? [command]
			: [];
	});
	return [...new Set(needed)];
}

/** What a receiver needs first, from any Markdown handoff. */
export function extractBriefing(text: string) {
	const outline = parseOutline(text);
	const body = outline.filter(({kind}) => kind !== 'heading');
	const under = (...names: (Section | undefined)[]) => body.filter(({section}) => names.includes(section));
	const written = (blocks: Block[]) =>
		blocks.filter(block => block.own !== 'record' && !isCriterion(block) && block.part !== 'checks');
	const todos = under('open-threads').filter(block => block.text.startsWith('[ ]'));
	const next = written(under('immediate-next-step'));
	const action = joined(firstAction(next.length > 0 ? next : todos)).replace(/^(\d+[.)]|[-*+]) (\[ \] )?/, '');

	return {
		context: joined(written(under(undefined, 'objective', 'key-decisions', 'constraints'))),
		state: joined(written(under('current-state'))),
		open: joined(under('open-threads').filter(block => !/^\W*FIXED\b/.test(block.text))),
		next: action,
		criterion: body.find(block => isCriterion(block) && !isMet(block))?.text.replace(/^\[ \] /, '') ?? null,
		checks: checksFor(action, outline),
		risks: findRisks(text, outline),
	};
}

export type Briefing = ReturnType<typeof extractBriefing>;
