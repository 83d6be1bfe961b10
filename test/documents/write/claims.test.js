import fc from 'fast-check';
import {expect, test} from 'vitest';
import {describeRun} from '../../../source/documents/checks/run.js';
import {verifyClaim} from '../../../source/documents/checks/verify-claim.js';
import {findClaims, nameRun} from '../../../source/documents/parse/claims.js';
import {listSections, parseOutline} from '../../../source/documents/parse/outline.js';
import {annotate} from '../../../source/documents/write/markup.js';

const claimsOf = text => findClaims(parseOutline(text));

test.each([
	'- Verified: `make` passes',
	'1. **Verified** `make` passes',
	'* [VERIFIED] `make` passes',
	'- `make` passes (verified)',
	'- `make` passes\n  on this machine — Verified',
	'Verified by `make`',
	'| Check | Label |\n|---|---|\n| `make` | Verified |',
	'### Verified\n\n- `make` passes',
])('%j is a Verified claim, and can be downgraded', text => {
	const claim = claimsOf(text).at(-1);
	expect(claim).toMatchObject({label: 'Verified', spans: ['make']});
	const lines = text.split('\n');
	annotate(lines, claim, 'downgraded, since no run', true);
	expect(claimsOf(lines.join('\n')).map(({label}) => label)).toEqual(['Reported']);
});

test.each([
	'- Not verified: `make`',
	'We verified nothing.',
	'```\nVerified: x\n```',
	'- `Verified: x`',
	'- UNKNOWN: a gap',
])('%j is no claim', text => {
	expect(claimsOf(text)).toEqual([]);
});

const runs = {
	'npm test': {outcome: 'passed', output: '12 passed'},
	'npm run lint': {outcome: 'failed', exitCode: 2, output: '3 problems'},
	'npm test | tail': {outcome: 'passed', output: '2 failed'},
	'npm start': {outcome: 'unfinished'},
	'npm ci': {outcome: 'passed', output: '', at: 0},
	'make check | tail': {outcome: 'passed', output: 'working'},
	'grep -r TODO src': {outcome: 'failed', exitCode: 1, output: ''},
	'pytest -q': {outcome: 'passed', output: '1204 passed in 3.5s at 9fceb02d0a'},
};

const numbered = {1: 'npm test', 2: 'npm run lint', 3: 'make check | tail', 4: 'pytest -q'};

function findEvidence(name) {
	const command = Object.entries(numbered).find(([number]) => nameRun(number) === name)?.[1] ?? name;
	const run = runs[command];
	return run && {...describeRun({command, ...run}), at: run.at ?? 1, output: () => run.output};
}

test.each([
	['`npm test` passes, 12 tests, 0 failed; see `cart.js:1`', undefined],
	['`npm run lint` fails', undefined],
	['`npm run lint` does not pass', undefined],
	['`npm test` fails', /passed/],
	['`npm test`: 13 passed', /13 is not in the output/],
	['`npm run lint` has no errors', /exit code 2/],
	['the failing `npm run lint` now passes', /exit code 2/],
	['`npm test -- cart` passes', /no run of/],
	['`npm test` and `pytest` pass', /no run of `pytest`/],
	['`npm test | tail` passes', /by its output/],
	['`npm start` works', /no outcome/],
	['`npm ci` works', /time/],
	['all tests pass', /names no command/],
	['`grep -r TODO src` finds nothing', undefined],
	['`grep -r TODO src` no encuentra nada', undefined],
	['`npm run lint` finds nothing', /exit code 2/],
	['`npm run lint` pasa', /exit code 2/],
	['`npm run lint` falla (failed)', undefined],
	['`npm run lint` had one failure, since fixed', undefined],
	['`npm test` had one failure, since fixed', undefined],
	['`make check | tail` passes', /hidden/],
	['nothing fails any more (run 1: passed)', undefined],
	['alles grün [Run #1 — PASSED]', undefined],
	['green, run 1 (passed)', undefined],
	['green (run 1: **passed**)', undefined],
	['green (`run 1: passed`)', undefined],
	['green (run 1)', undefined],
	['green (runs 1 and 4: both passed)', undefined],
	['全部通过（运行 1：passed）', undefined],
	['3 problemas (run 2: failed, exit 2)', undefined],
	['`npm test` can run 12 tests', undefined],
	['todo bien (run 2: passed)', /run 2 failed/],
	['green (run 2)', /run 2 failed/],
	['green (runs 1-2: passed)', /run 2 failed/],
	['broken (run 1: failed)', /run 1 passed/],
	['green (run 3: passed)', /hidden/],
	['green (run 9: passed)', /no run 9/],
	['`npm run lint` is clean (run 1: passed)', /not the command/],
	['1,204 tests in 3.5s at `9fceb02`, see src/utf8.ts:77 and turn 8 (run 4: passed)', undefined],
	['1.204 Tests, or 1 204 (run 4: passed)', undefined],
	['204 tests (run 4: passed)', /number 204/],
	['388/388 (run 4: passed)', /number 388/],
	['94% coverage (run 4: passed)', /number 94/],
	['共388个测试 (run 4: passed)', /number 388/],
	['pushed `deadbee1` (run 4: passed)', /hash deadbee1/],
])('Verified: %s', (text, reason) => {
	const ruling = verifyClaim(claimsOf(`Verified: ${text}`)[0], findEvidence);
	expect(ruling.reason).toEqual(reason && expect.stringMatching(reason));
});

test('sections are found under other names, levels and case, and not in code or front matter', () => {
	const text =
		'---\ngoal: x\n---\n\nGOALS\n=====\n\n#### 2. 🧭 where we left off\n\n**Next steps:** ship\n\nBlockers:\n- none\n\n```\n## Verification\n```\n';
	expect(listSections(parseOutline(text))).toEqual([
		'objective',
		'current-state',
		'immediate-next-step',
		'open-threads',
	]);
});

test('with no evidence, no Verified claim survives, whatever stands around it', () => {
	const line = fc.constantFrom(
		'',
		'## Goal',
		'### Verified',
		'- Verified: `a b`',
		'  more text',
		'> **Verified** x',
		'```',
		'| a | Verified |',
		'|---|---|',
		'x (Verified)',
		'**State:** Verified: y',
		'- Verified: x (Verified)',
	);
	fc.assert(
		fc.property(fc.array(line, {maxLength: 10}), lines => {
			const edited = [...lines];
			for (const claim of claimsOf(lines.join('\n')))
				if (claim.label === 'Verified') annotate(edited, claim, 'downgraded', true);
			expect(claimsOf(edited.join('\n')).filter(({label}) => label === 'Verified')).toEqual([]);
		}),
		{numRuns: 1000},
	);
});
