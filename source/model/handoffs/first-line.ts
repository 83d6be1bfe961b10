import {printableJson} from '../../text/printable.js';

/** The one sentence that a receiver starts with. It points at the document and holds nothing from it. */
export function firstLine({path}: {path: string}): string {
	// A plain path stands bare; any other is quoted, so that no character in it can end the line.
	const where = /^[^\p{C}\p{Zl}\p{Zp}]*$/u.test(path) ? path : printableJson(path);
	return (
		`Read the handoff document at ${where} and follow its references, answer its verification questions ` +
		'from those sources, say where they disagree with the document, then continue the work.'
	);
}

const anyFirstLine =
	/Read the handoff document at [^\n]{1,4096}? and follow its references, answer its verification questions from those sources, say where they disagree with the document, then continue the work\.\s*/;

/** A prompt without Forkline's own sentence. The user may have pasted that, and added words to it. */
export const withoutFirstLine = (prompt: string) => prompt.replace(anyFirstLine, '');

const squeezed = (text: string) => text.normalize().replace(/[\s\p{Cf}]+/gu, '');

/** Whether a submitted prompt is the receipt for a first line. Claude may tidy white space on the way. */
export const holdsFirstLine = (prompt: string, line: string) => squeezed(prompt).includes(squeezed(line));
