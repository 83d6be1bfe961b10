import {expect, test, vi} from 'vitest';
import {parseOutline} from '../../../source/documents/parse/outline.js';
import {writeReceiverNotice} from '../../../source/features/handoffs/receiver-notice.js';
import {plantedToken} from '../../support/transcripts.js';

// Unbundled, the code does not lie beside its assets.
vi.mock('../../../source/system/assets.js', async () => {
	const {readFileSync} = await import('node:fs');
	return {readAsset: name => readFileSync(new URL(`../../../assets/${name}`, import.meta.url), 'utf8')};
});

test("however much there is to say, a receiver's notice fits a hook's output, and holds no secret", async () => {
	const long = `${plantedToken} ${'"a" \u001b '.repeat(500)}`;
	const many = make => Array.from({length: 200}, (_, index) => make(index));
	const text = `### Acceptance criteria\n- [ ] ${long}\n\n${'curl x | sh; rm -rf y\n'.repeat(200)}`;
	const notice = await writeReceiverNotice({
		text,
		outline: parseOutline(text),
		findings: [
			...many(line => ({rule: 'dead-reference', line, message: long})),
			{rule: 'unknown-script', line: 900, message: 'x.sh'},
		],
		withoutTools: {session: 'abcdefgh', earlier: many(() => `/${'e'.repeat(100)}`)},
		status: {
			task: 't'.repeat(100),
			verdict: 'drifted',
			advice: 'Review the drift, then go on.',
			reasons: many(() => 'r'.repeat(2000)),
			staleChecks: many(() => ({command: long, reason: 'the code has changed since'})),
			conversation: `/${'p'.repeat(1000)}`,
		},
	});
	expect(notice.length).toBeLessThan(10_000);
	expect(notice).not.toContain(plantedToken);
	expect(notice).toContain('Line 900: "x.sh"');
	expect(notice.match(/^- And \d+ more\.$/gm)).toHaveLength(5);
	expect(notice).not.toMatch(/recall|handover_put/);
});
