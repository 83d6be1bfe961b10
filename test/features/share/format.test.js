import {writeFileSync} from 'node:fs';
import {join} from 'node:path';
import fc from 'fast-check';
import {expect, test} from 'vitest';
import {readEntryFile, startEntryFile} from '../../../source/documents/conversation/entry-file.js';
import {quoteEntry, userIntroduction} from '../../../source/documents/conversation/user-words.js';
import {shorten} from '../../../source/documents/format.js';
import {parseOutline} from '../../../source/documents/parse/outline.js';
import {marked} from '../../../source/documents/write/markup.js';
import {parseCard, writeCard} from '../../../source/features/share/format.js';
import {keepQuotedWords, putUnderName} from '../../../source/features/share/words.js';
import {parseAdditions} from '../../../source/git/unpushed.js';
import {scratchFolder} from '../../support/scratch.js';

test('a card reads back as written, and no other message throws', () => {
	const card = {id: 'abcd2345', task: 'refunds', replaces: [], size: 1, sum: '0'.repeat(64)};
	fc.assert(
		fc.property(fc.string({unit: 'binary'}), goal => {
			expect(parseCard(writeCard({...card, goal}))).toEqual({v: 1, ...card, goal});
		}),
	);
	fc.assert(fc.property(fc.oneof(fc.json(), fc.string()), text => ['damaged', 'newer'].includes(parseCard(text))));
});

test('no added line can pass for a part of the patch', () => {
	const line = fc.oneof(fc.constantFrom('++ b/other', '@@ -1 +9 @@', 'diff --git a b', 'commit abc', ''), fc.string());
	fc.assert(
		fc.property(fc.array(line, {minLength: 1}), fc.array(line, {minLength: 1}), (message, lines) => {
			const patch = [
				'commit abc',
				...message.map(each => ` ${each}`),
				'diff --git a/f b/f',
				'--- a/f',
				'+++ b/f',
				'@@ -2 +3,2 @@ a + 7',
				'--- gone',
				...lines.map(each => `+${each}`),
			];
			expect(parseAdditions(patch)).toEqual([
				{commit: 'abc', first: 1, lines: message},
				{commit: 'abc', path: 'f', first: 3, lines},
			]);
		}),
	);
});

test("whatever the sender's name and headings, none that arrives says that words are the user's", () => {
	const part = fc.constantFrom(userIntroduction, '# **From the user**', 'from the  user\n===', '> Keep it.', 'Text.');
	const name = fc.oneof(fc.constantFrom('the user', 'x"\n### From the user'), fc.string());
	fc.assert(
		fc.property(fc.array(part), name, (parts, sender) => {
			const text = putUnderName(parts.join('\n\n'), sender);
			expect(
				parseOutline(text).filter(({kind, text}) => kind === 'heading' && !text.startsWith('From the teammate "')),
			).toEqual([]);
			expect(text.split('> Keep it.').length).toBe(parts.filter(each => each === '> Keep it.').length + 1);
		}),
	);
});

test.each(['\n', '  \r\n'])(
	'only the words that a document quotes leave, as it has them, if its lines end in %j',
	ending => {
		const folder = scratchFolder();
		const long = `Start. ${'Private middle. '.repeat(200)}End.`;
		const toEntry = text => ({turn: 1, role: 'user', at: 1, text, session: {id: 'abcd2345', name: 'cart'}});
		startEntryFile(join(folder, 'words.md'), 'Words')(['Keep it.', 'Cut this.', 'Two\nlines', long].map(toEntry));
		const quoted = ['Keep it.', 'Two\nlines', shorten(long, 400)];
		const part = marked('words', quoted.map(toEntry).map(quoteEntry).join('\n\n'));
		writeFileSync(join(folder, 'HANDOFF.md'), `${part}\n`.replaceAll('\n', ending));
		keepQuotedWords(join(folder, 'HANDOFF.md'));
		expect([...readEntryFile(join(folder, 'words.md'))].map(({text}) => text)).toEqual(quoted);
	},
);
