function encodingOf(bytes: Uint8Array): string {
	if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
	if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
	// With no mark, UTF-16 shows as a zero beside most characters, always on the same side.
	const sample = bytes.subarray(0, 512);
	const zeros = (side: number) => sample.filter((byte, index) => index % 2 === side && byte === 0).length;
	if (zeros(1) > sample.length / 8 && zeros(0) < zeros(1) / 8) return 'utf-16le';
	if (zeros(0) > sample.length / 8 && zeros(1) < zeros(0) / 8) return 'utf-16be';
	return 'utf-8';
}

/** Reads a file as people save it: UTF-8, UTF-16 or Windows-1252, with or without a mark, with any line ending. */
export function decodeText(bytes: Uint8Array): string {
	const encoding = encodingOf(bytes);
	let text = new TextDecoder(encoding).decode(bytes);
	const readAsUtf8 = /[^\u0000-\u007f\ufffd]/.test(text);
	if (encoding === 'utf-8' && text.includes('\ufffd') && !readAsUtf8) {
		// `stream` avoids a shortcut in some Node releases that decodes this as Latin-1.
		text = new TextDecoder('windows-1252').decode(bytes, {stream: true});
	}
	return text
		.replace(/^\ufeff+/, '')
		.replace(/\r+\n?/g, ending => (ending.endsWith('\n') ? '\n' : '\n'.repeat(ending.length)));
}
