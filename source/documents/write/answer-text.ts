// Gets the text of a model's reply whole, and out of any code fence that the model put round it.

/** Text that comes again after a cut is taken for a repeat only within these lengths. */
const repeatLength = {least: 8, most: 4000};

const markdownFence = /^\s*(?:`{3,}|~{3,})(?:markdown|md)[ \t]*\n/;

/** A model that was cut off may begin its line again. Returns how many characters that repeats. */
function measureRepeat(before: string, after: string): number {
	if (before.endsWith('\n')) return 0;
	for (let length = Math.min(before.length, repeatLength.most); length >= repeatLength.least; length--) {
		const start = before.length - length;
		const startsLine = start === 0 || before[start - 1] === '\n';
		if (startsLine && after.startsWith(before.slice(start))) return length;
	}
	return 0;
}

/** A model may also leave out the line break at which it was cut off. */
function lacksLineBreak(before: string, after: string): boolean {
	if (/^#{2,6} \S/.test(after)) return /[^\s#`]/.test(before.slice(-1));
	return /^- \S/.test(after) && /[.!?]/.test(before.slice(-1));
}

function joinAtCut(before: string, piece: string): string {
	const hasOpenFence = before.split(/^/m).some(line => markdownFence.test(line));
	const after = hasOpenFence ? piece.replace(markdownFence, '') : piece;
	const repeated = measureRepeat(before, after);
	if (repeated > 0) return before + after.slice(repeated);
	return lacksLineBreak(before, after) ? `${before}\n${after}` : before + after;
}

/** One text, of the pieces into which an output limit cut it. */
export const joinPieces = (pieces: readonly string[]) => pieces.reduce(joinAtCut, '');

type Fence = {line: number; marks: string; language: string};

const isHeading = (line: string) => /^#{1,6} /.test(line);

const canClose = (fence: Fence, opening: Fence) => fence.marks.startsWith(opening.marks);

function listFences(lines: readonly string[]): Fence[] {
	return lines.flatMap((text, line) => {
		const [, marks, language = ''] = /^ {0,3}(`{3,}|~{3,})([^`]*)$/.exec(text) ?? [];
		return marks ? [{line, marks, language: language.trim().toLowerCase()}] : [];
	});
}

/** A fence holds the document if no heading comes before it, and it says that it is Markdown or starts like a document. */
function isWrapper({line, language}: Fence, lines: readonly string[]): boolean {
	if (lines.slice(0, line).some(isHeading)) return false;
	if (language === 'markdown' || language === 'md') return true;
	const firstLine = lines.slice(line + 1).find(text => text.trim() !== '') ?? '';
	const isPlain = language === '' || language === 'text';
	return isPlain && (line === 0 || isHeading(firstLine));
}

/**
 * Models nest fences of one length, which Markdown does not allow. So the inner fences are paired off, and the
 * wrapper ends at the first one that has no partner.
 */
function findWrapperEnd(wrapper: Fence, fences: readonly Fence[]): number | undefined {
	let inner: Fence | undefined;
	const mayEndWrapper = (fence: Fence) => fence.language === '' && canClose(fence, wrapper);
	for (const fence of fences) {
		if (!inner) inner = fence;
		else if (!canClose(fence, inner)) continue;
		else if (fence.language === '') inner = undefined;
		else if (mayEndWrapper(inner)) break;
		if (inner && wrapper.marks.length > 3 && mayEndWrapper(inner)) break;
	}
	return inner && mayEndWrapper(inner) ? inner.line : undefined;
}

/** What a fence round the document holds, and then any more of the document that follows it; else the reply as it is. */
export function unwrapReply(reply: string): string[] {
	const lines = reply
		.replace(/^\s*\n/, '')
		.trimEnd()
		.split(/\r?\n/);
	const [wrapper, ...fences] = listFences(lines);
	if (!wrapper || !isWrapper(wrapper, lines)) return [lines.join('\n')];
	const end = findWrapperEnd(wrapper, fences) ?? lines.length;
	const rest = lines.slice(end + 1);
	const inside = lines.slice(wrapper.line + 1, end).join('\n');
	return rest.some(isHeading) ? [inside, ...unwrapReply(rest.join('\n'))] : [inside];
}
