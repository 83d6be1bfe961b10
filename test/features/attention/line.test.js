import fc from 'fast-check';
import {expect, test} from 'vitest';
import {makeClosingLine, makeOpeningLine} from '../../../source/features/attention/summary-line.js';
import {hasControl} from '../../../source/text/printable.js';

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
