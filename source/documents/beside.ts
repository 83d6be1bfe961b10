// What a document says of the files beside it, and what a copy that lacks them says in its place.

import {conversationFileName, wordsFileName} from '../model/handoffs/folder.js';
import {writeWhole} from '../system/files.js';
import {parseOutline} from './parse/outline.js';
import {readDocument} from './parse/read.js';

export const besideDocument = {
	conversation: `The conversation, by turn: \`${conversationFileName}\`, beside this document`,
	words: `They are whole in \`${wordsFileName}\`, beside this document.`,
};

const notBeside = {
	conversation: 'The conversation is not kept with this copy',
	words: 'This copy has only what is quoted here.',
};

/** Each line keeps its number, and a quotation its words. */
export function noteMissing(document: string, ...parts: (keyof typeof besideDocument)[]): void {
	const text = readDocument(document);
	const lines = text.split('\n');
	for (const {own, kind, quoted, start} of parseOutline(text)) {
		const line = own && kind === 'text' && !quoted && lines[start];
		if (line) lines[start] = parts.reduce((noted, part) => noted.replace(besideDocument[part], notBeside[part]), line);
	}
	const noted = lines.join('\n');
	if (noted !== text) writeWhole(document, noted, {durable: true});
}
