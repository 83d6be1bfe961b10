import fc from 'fast-check';
import {expect, test} from 'vitest';
import {findReset, makeOpeningLine, readEnding} from '../../../source/features/attention/summary-line.js';
import {hasControl} from '../../../source/text/printable.js';

const makeClosingLine = async reply => (await readEnding(reply)).line;

test.each([
	['Done.', 'Done.'],
	['I fixed it. Shall I commit? Say so.', 'Shall I commit?'],
	['## Result\n\nWhich **rule**?\n\n1. `half-up`\n2. half-even', 'Which rule?'],
	[
		`${'The cart is now as it should be. '.repeat(3)}All 12 tests in cart.test.js pass.`,
		'All 12 tests in cart.test.js pass.',
	],
	['Run this:\n\n```sh\nnpm test -- a ? b : c?\n```\n', 'Run this:'],
	['```\nonly code\n```', 'only code'],
	[`Why did it fail?\n${'- a cause\n'.repeat(8)}It works now.\n\n---`, 'It works now.'],
	['修好了。要提交吗？', '要提交吗？'],
])('the closing line of %j', async (reply, line) => {
	expect(await makeClosingLine(reply)).toBe(line);
});

test.each([
	['Should I use a temporary folder or a mutex?', 'Should I use a temporary folder or a mutex?', true],
	["Want me to fix this? It's a small change.", 'Want me to fix this?', true],
	['Both work. Let me know which you prefer.', 'Let me know which you prefer.', true],
	['Shall I push? Let me know if not.', 'Shall I push?', true],
	['Refunds work now.\n\nLet me know if you want more tests.', 'Refunds work now.', false],
	['Refunds work now. Let me know if you want more tests?', 'Refunds work now.', false],
	['Refunds work now. Is there anything else I can do?', 'Refunds work now.', false],
	['Why did it fail? The lock was stale.', 'Why did it fail? The lock was stale.', false],
	['## What changed?\n\n- the cart\n- the tax', 'the tax', false],
	['The button now reads "Are you sure?"', 'The button now reads "Are you sure?"', false],
	['Let me know if you need more.', 'Let me know if you need more.', false],
])('%j ends on %j, and asks: %s', async (reply, line, asks) => {
	expect(await readEnding(reply)).toEqual({line, asks});
});

test.each([
	["You've hit your limit · resets 3pm (Europe/Oslo)", '3pm (Europe/Oslo)'],
	["You've hit your weekly limit · resets Jan 4, 9:30am (UTC) · /upgrade", 'Jan 4, 9:30am (UTC)'],
	["You've hit your usage limit. Upgrade, or try again at 3:05 PM.", 'at 3:05 PM'],
	['Your quota will reset after 2h10m5s.', 'after 2h10m5s'],
	['Rate limited. Please try again later. (429)', undefined],
])('%j resets %s', (error, time) => {
	expect(findReset(error)).toBe(time);
});

test('a short secret is redacted too', async () => {
	expect(await makeOpeningLine('Bash: password: x7Kq2mZ9 psql')).not.toContain('x7Kq2');
});

test('a line is bounded and printable, and no cut leaves part of a secret', async () => {
	const token = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`;
	const filler = fc.oneof(
		fc.string({unit: 'binary', maxLength: 200}),
		fc.constantFrom(140, 7980, 20_000).chain(size => fc.nat(30).map(more => 'x '.repeat((size >> 1) + more))),
	);
	await fc.assert(
		fc.asyncProperty(filler, filler, async (before, after) => {
			for (const make of [makeOpeningLine, makeClosingLine]) {
				const line = await make(`${before} ${token} ${after}`);
				expect([...line].length).toBeLessThanOrEqual(160);
				expect(hasControl(line)).toBe(false);
				expect(line).not.toMatch(/ghp_|a1B2|e5F6/);
			}
		}),
		{seed: 12, numRuns: 60},
	);
});
