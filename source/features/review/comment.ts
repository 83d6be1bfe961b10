// A comment on some lines of a diff, and how it finds its code again after the file has been edited.
import * as z from 'zod/mini';
import {idSchema} from '../../system/ids.js';

export const commentSchema = z.object({
	id: idSchema,
	path: z.string(),
	/** Its first line in the file as it now is; for lines that were removed, the one that follows them. */
	line: z.int(),
	/** The lines of the patch that it is on, each with its sign. */
	quote: z.array(z.string()),
	/** The file's lines around those. */
	above: z.array(z.string()),
	below: z.array(z.string()),
	text: z.string(),
	/** Its code is no longer in the file. */
	isOutdated: z.optional(z.boolean()),
});

export type Comment = z.infer<typeof commentSchema>;

/** Of a patch's lines, the text of those that are in the file. */
export const keepPresent = (lines: readonly string[]) =>
	lines.filter(line => /^[+ ]/.test(line)).map(line => line.slice(1));

export const findLastLine = ({line, quote}: Comment) => line + Math.max(0, keepPresent(quote).length - 1);

export function describePlace(comment: Comment): string {
	const {path, line, quote, isOutdated} = comment;
	const last = findLastLine(comment);
	if (keepPresent(quote).length === 0) return `${path}, what was removed before line ${line}`;
	return `${path}:${line}${last > line && !isOutdated ? `-${last}` : ''}${isOutdated ? ', which has changed since' : ''}`;
}

/** A patch has only the start of a long line, and a formatter may indent it. */
const simplify = (line: string) => line.trim().slice(0, 200);

/** The comment at the place in a file's lines where most of its code and its neighbours are; of equal places, the nearest. */
export function placeComment(comment: Comment, file: readonly string[]): Comment {
	const lines = file.map(simplify);
	const code = keepPresent(comment.quote).map(simplify);
	const [above, below] = [comment.above.map(simplify), comment.below.map(simplify)];
	const countAlike = (wanted: string[], from: number) => wanted.filter((text, index) => lines[from + index] === text);
	// A bracket or a blank line is anywhere, and so says little.
	const weigh = (found: string[]) => found.reduce((sum, text) => sum + (text.length > 3 ? 1 : 0.1), 0);
	let best = {line: comment.line, score: 0.5, isWhole: false};
	for (let start = 0; start <= lines.length; start++) {
		const own = countAlike(code, start);
		const isWhole = own.length === code.length;
		// A rewrite changes the code's length, and a move what follows it, so the lines above count for most.
		const around = weigh(countAlike(above, start - above.length)) + weigh(countAlike(below, start + code.length)) / 4;
		const nearness = 0.01 / (1 + Math.abs(start + 1 - comment.line));
		const score = 4 * weigh(own) + around + (isWhole && code.length > 0 ? 0.5 : 0) + nearness;
		if (score > best.score) best = {line: start + 1, score, isWhole};
	}
	return {...comment, line: best.line, isOutdated: (code.length > 0 && !best.isWhole) || undefined};
}
