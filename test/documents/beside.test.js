import {readFileSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {besideDocument, noteMissing} from '../../source/documents/beside.js';
import {fence, marked} from '../../source/documents/write/markup.js';
import {scratchFolder} from '../support/scratch.js';

const {words, conversation} = besideDocument;

test.each(['\n', '\r\n'])('a copy says what it lacks, and changes no quotation, if its lines end in %j', ending => {
	const write = (ofWords, ofConversation) =>
		[
			marked('words', [`1 long text is shortened. ${ofWords}`, `> ${words}`, fence(`- ${conversation}`)].join('\n\n')),
			marked('record', `- HEAD: none\n- ${ofConversation}`),
			`${words}\n`,
		].join('\n\n');
	const path = join(scratchFolder(), 'HANDOFF.md');
	writeFileSync(path, write(words, conversation).replaceAll('\n', ending));
	noteMissing(path, 'words');
	noteMissing(path, 'conversation');
	expect(readFileSync(path, 'utf8')).toBe(
		write('This copy has only what is quoted here.', 'The conversation is not kept with this copy'),
	);
});
