import detect from 'charset-detector';

/** UTF-8, UTF-16 BE and UTF-16 LE. The library's other candidates go by statistics, which misjudge short texts. */
const unicode = detect.DEFAULT_CS_RECOGNIZERS.slice(0, 3);

/** The library is this sure of UTF-16 for any bytes at all. */
const noEvidence = 10;

/** The library overlooks a bad last byte, and wants four bytes for UTF-16. */
const padding = Buffer.from('\n\n');

/** Reads a file as people save it: UTF-8, UTF-16 or Windows-1252, with or without a mark, with any line ending. */
export function decodeText(bytes: Uint8Array): string {
	const match = detect(Buffer.concat([bytes, padding]), unicode).find(({confidence}) => confidence > noEvidence);
	const decoder = new TextDecoder(match?.charsetName ?? 'windows-1252');
	// `stream` avoids a shortcut in some Node releases that decodes Windows-1252 as Latin-1.
	const text = decoder.decode(bytes, {stream: true}) + decoder.decode();
	return normaliseLineEndings(text.replace(/^\ufeff+/, ''));
}

/** A file that was converted twice ends its lines in CR CR LF, which is still one ending. */
const normaliseLineEndings = (text: string) =>
	text.replace(/\r+\n?/g, ending => (ending.endsWith('\n') ? '\n' : '\n'.repeat(ending.length)));
