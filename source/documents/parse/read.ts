import {readFileSync, statSync} from 'node:fs';
import {errorCode, ForklineError} from '../../errors.js';
import {decodeAnyText} from '../../text/guess-encoding.js';
import {withoutColours} from '../../text/printable.js';

export const largestDocument = 1024 * 1024;

const refusal = (name: string, cause: string, hint: string) =>
	new ForklineError('bad-document', `${name} ${cause}`, hint);

export const tooLarge = (name: string) =>
	refusal(name, 'is over 1 MiB', 'a handoff points to its sources and does not hold them; shorten it');

/** Control characters that text does not hold, and the mark of a byte that could not be decoded. */
const oddCharacters = /[\u0001-\u0006\u000e-\u0019\ufffd]/g;
const trailingZeros = /(?<!\0)\0+$/;
/** Some editors pad a file with zeros, or end it with Ctrl-Z. */
const trailingPadding = /(?<![\0\u001a])[\0\u001a]+$/;

function isBinary(text: string): boolean {
	const hasZeroInside = text.replace(trailingZeros, '').includes('\0');
	const oddCount = text.match(oddCharacters)?.length ?? 0;
	return hasZeroInside || oddCount > 4 + text.length / 20 || text.startsWith('%PDF-');
}

export function documentText(bytes: Uint8Array, name: string): string {
	if (bytes.length > largestDocument) throw tooLarge(name);
	const text = decodeAnyText(bytes);
	if (isBinary(text)) throw refusal(name, 'is binary, not text', 'save it as Markdown');
	return withoutColours(text.replace(trailingPadding, ''));
}

/** A device or a pipe is refused before it is opened, since reading one may never end. */
export function readDocument(path: string): string {
	try {
		const stat = statSync(path);
		if (!stat.isFile()) throw refusal(path, 'is not a regular file', 'name the document itself');
		if (stat.size > largestDocument) throw tooLarge(path);
		return documentText(readFileSync(path), path);
	} catch (error) {
		if (errorCode(error) === 'ENOENT')
			throw refusal(
				path,
				'does not exist',
				'check the path; `forkline handoff restore` brings back one that Forkline wrote',
			);
		throw error;
	}
}
