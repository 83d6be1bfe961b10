import {legacyHookDecode} from '@exodus/bytes/encoding-lite.js';

/** Reads a file whose format fixes its encoding, such as JSON: UTF-8, or what a byte-order mark says. */
export const decodeText = (bytes: Uint8Array) => normaliseText(legacyHookDecode(bytes));

/** A file that was converted twice has two marks, and ends its lines in CR CR LF, which is still one ending. */
export const normaliseText = (text: string) =>
	text
		.replace(/^\ufeff+/, '')
		.replace(/\r+\n?/g, ending => (ending.endsWith('\n') ? '\n' : '\n'.repeat(ending.length)));
