import fc from 'fast-check';
import {expect, test} from 'vitest';
import {addEvent, startSummary} from '../../../source/documents/conversation/transcript-summary.js';
import {listWordParagraphs, WordBudget} from '../../../source/documents/conversation/word-budget.js';
import {Redactor} from '../../../source/documents/secrets/redact.js';
import {gatherFacts} from '../../../source/documents/write/compose.js';
import {writeParts} from '../../../source/features/context/restore-text.js';
import {rule} from '../../support/context.js';
import {scratchFolder} from '../../support/scratch.js';

test('whatever was said, the text keeps to its room and holds the rule and the last prompt', async () => {
	const conversation = startSummary();
	const names = Array.from({length: 2000}, (_, index) => `someName${index}`);
	addEvent(conversation, {kind: 'reply', at: 1, text: names.join(' ')}, 1);
	const common = {conversation, earlierDocuments: [], redactor: new Redactor()};
	const {facts} = await gatherFacts({place: {cwd: scratchFolder()}, sources: common});
	const said = fc.tuple(fc.constantFrom('word ', '修复', 'line\n'), fc.integer({min: 1, max: 6000}));
	const rooms = fc.constantFrom(
		{bytes: 2500, parts: 3, partSize: 9500},
		{bytes: 9500, parts: 1, partSize: 9500},
		{bytes: 28_000, parts: 3, partSize: 9500},
	);
	await fc.assert(
		fc.asyncProperty(fc.array(said, {maxLength: 60, size: 'max'}), rooms, async (shapes, room) => {
			const budget = new WordBudget();
			const texts = [rule, ...shapes.map(([unit, times]) => unit.repeat(times)), 'Add refunds.'];
			for (const [index, text] of texts.entries())
				budget.add({turn: index + 1, role: 'user', at: index, session: {id: 'session0', name: 'cart'}, text});
			const fitWords = (bytes, longest) => listWordParagraphs(budget.choose(bytes, longest), [], 'restored');
			const parts = await writeParts({...common, fitWords}, facts, room, 'Recall the rest.');
			expect(parts.length).toBeLessThanOrEqual(room.parts);
			expect(Math.max(...parts.map(part => Buffer.byteLength(part)))).toBeLessThanOrEqual(room.partSize);
			expect(Buffer.byteLength(parts.join(''))).toBeLessThanOrEqual(room.bytes);
			for (const kept of [rule, 'Add refunds.', 'Recall the rest.']) expect(parts.join('')).toContain(kept);
		}),
		{numRuns: 30},
	);
});
