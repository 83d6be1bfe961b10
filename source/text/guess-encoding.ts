// The detector's first call takes as long as a whole hook, so files with a fixed encoding go through decode.ts.
import {legacyHookDecode} from '@exodus/bytes/encoding.js';
import {chardet} from 'jschardet';
import {normaliseText} from './decode.js';

/** The candidates by the detector's names, each with the decoder's. More candidates would misread more short texts. */
const encodings: Record<string, string> = {
	ascii: 'utf-8',
	'utf-8': 'utf-8',
	'utf-8-sig': 'utf-8',
	'utf-16': 'utf-16',
	'utf-16-le': 'utf-16le',
	'utf-16-be': 'utf-16be',
	cp1252: 'windows-1252',
	cp1251: 'windows-1251',
	cp932: 'shift_jis',
};

/** Reads free text, such as a document, in whichever of these encodings it was saved. */
export function decodeAnyText(bytes: Uint8Array): string {
	const {encoding} = chardet.detect(bytes, {includeEncodings: Object.keys(encodings), compatNames: false});
	return normaliseText(legacyHookDecode(bytes, encodings[encoding ?? 'utf-8']));
}
