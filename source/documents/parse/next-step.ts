// Which step and which criterion are still open.

import {withoutAnyRemark} from './markers.js';
import {type Block, isCriterion} from './outline.js';

const doneWord =
	'(?:already )?(?:done|completed?|finished|fixed|merged|shipped|resolved|hecho|completado|feito|concluído|fait|terminé|erledigt|fatto|готово|сделано|выполнено|已完成|完成|完了|済み?|완료)';
const tick = '[✅✓✔☑🗹]';
/** The numbering of a step that is a heading, a paragraph or a table's row. */
const numbering = /^[|\s]*(?:step )?\d+\s*[.):|—–-]?\s*/i;

/** Each is tried on a step without its code, emphasis and numbering. */
const doneMarks = [
	// "[x] …", "✅ …", "~~…~~", "… ✅".
	new RegExp(String.raw`^(\[x\]|\[?${tick}|~~|<(s|del|strike)>|:(white_check_mark|heavy_check_mark):)`, 'iu'),
	new RegExp(String.raw`${tick}\ufe0f?\s?(${doneWord})?[\s.)|]{0,4}$`, 'iu'),
	// "DONE add the tests", "Add the tests DONE".
	/^(DONE|COMPLETED|FINISHED|FIXED)\b|(?<!\b(?:NOT|not|to|as|is|be|until|when|says?|prints?) )\b(DONE|COMPLETED)[.!]?$/,
	// "Done: …", "Done — …", "Done in abc1234: …".
	new RegExp(String.raw`^${doneWord}(\s?[:：.,!—–(]| - | in [0-9a-f]{7})`, 'iu'),
	// "[done] …", "… (done)", "… (done in abc1234)", "| done |".
	new RegExp(String.raw`[[(（【|]\s?(${tick}\s?)?${doneWord}(\s?[\])）】|]|[,:;]| (in|on|at) [#\w-]{0,8}\d| \d)`, 'iu'),
	// "… — done", "…: done, see the log", "…. Done."
	new RegExp(String.raw`([.:：—–→]|->| --?)\s?${doneWord}([.!]?$|[,;] | \(| (in|on|at) [#\w-]{0,8}\d| \d)`, 'iu'),
];

const emptyCheckbox = /^\[ \] /;

export function isDone({text}: Pick<Block, 'text'>): boolean {
	if (emptyCheckbox.test(text)) return false;
	const prose = withoutAnyRemark(text)
		.replace(/`[^`]*`/g, '§')
		.replace(/[*_]/g, '');
	const lines = prose.replace(numbering, '').split('\n');
	return lines
		.slice(0, 1)
		.concat(lines.join(' '))
		.some(step => doneMarks.some(mark => mark.test(step.trim())));
}

/** The writer's own account, without Forkline's parts, the criteria and the list of checks. */
export const isAccount = (block: Block) => !block.own && !isCriterion(block) && block.part !== 'checks';

const isTopItem = ({marker, depth}: Block) => Boolean(marker) && depth === 1;
const isNumberedHeading = ({kind, text}: Block) => kind === 'heading' && numbering.test(text);

/** The blocks of the next-step section, without its own heading and what stands under a heading that is marked done. */
export function listStepBlocks(outline: readonly Block[]): Block[] {
	const steps: Block[] = [];
	let sectionLevel: number | undefined;
	let doneLevel: number | undefined;
	for (const block of outline.filter(each => each.section === 'immediate-next-step' && isAccount(each))) {
		const {level} = block;
		if (level !== undefined) {
			sectionLevel ??= level;
			if (level <= (doneLevel ?? level)) doneLevel = isDone(block) ? level : undefined;
			if (level <= sectionLevel || !isNumberedHeading(block)) continue;
		}
		if (doneLevel === undefined) steps.push(block);
	}
	return steps;
}

/** The first item that is not done, with what is nested in it. */
function findOpenItem(steps: readonly Block[]): Block[] {
	const start = steps.findIndex(block => isTopItem(block) && !isDone(block));
	if (start < 0) return [];
	const end = steps.findIndex((block, index) => index > start && (block.depth === 0 || isTopItem(block)));
	return steps.slice(start, end < 0 ? undefined : end);
}

/** The first paragraph or row that is not done, with the code that follows it. */
function findOpenParagraph(steps: readonly Block[]): Block[] {
	const isTableHead = (block: Block, index: number) => block.kind === 'row' && steps[index - 1]?.kind !== 'row';
	const followsDone = ({kind}: Block, index: number) => kind === 'code' && index > 0;
	const start = steps.findIndex(
		(block, index) => block.depth === 0 && !isTableHead(block, index) && !followsDone(block, index) && !isDone(block),
	);
	if (start < 0) return [];
	return steps.slice(start, start + (steps[start + 1]?.kind === 'code' ? 2 : 1));
}

function findOpenStep(steps: readonly Block[]): Block[] {
	const [first, ...rest] = steps;
	if (first?.kind === 'heading') {
		const end = rest.findIndex(({kind}) => kind === 'heading');
		return [first, ...findOpenStep(end < 0 ? rest : rest.slice(0, end))];
	}
	const firstHeading = steps.findIndex(({kind}) => kind === 'heading');
	if (firstHeading > 0 && !steps.slice(0, firstHeading).some(isTopItem)) return findOpenStep(steps.slice(firstHeading));
	const item = findOpenItem(steps);
	if (item.length > 0) return item;
	// What introduces a list or a table is no step, even if every step in it is done.
	const afterList = steps.slice(steps.findLastIndex(({depth}) => depth > 0) + 1);
	const tableStart = afterList.findIndex(({kind}) => kind === 'row');
	return findOpenParagraph(afterList.slice(Math.max(0, tableStart)));
}

/** The first open step; with none, the first open to-do. */
export function findFirstAction(outline: readonly Block[]): Block[] {
	const step = findOpenStep(listStepBlocks(outline));
	if (step.length > 0) return step;
	return findOpenItem(
		outline.filter(({section, own, text}) => section === 'open-threads' && !own && emptyCheckbox.test(text)),
	);
}

export function findUnmetCriterion(outline: readonly Block[]): string | undefined {
	return outline.find(block => isCriterion(block) && !isDone(block))?.text.replace(emptyCheckbox, '');
}
