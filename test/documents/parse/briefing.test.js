import fc from 'fast-check';
import {expect, test} from 'vitest';
import {extractBriefing, extractUserWords} from '../../../source/documents/parse/briefing.js';
import {findCodeRanges} from '../../../source/documents/parse/markdown.js';
import {codeSpans, parseOutline} from '../../../source/documents/parse/outline.js';
import {findRisks} from '../../../source/documents/parse/risks.js';
import {matchSection, sectionTitles} from '../../../source/documents/parse/sections.js';
import {findScriptRuns} from '../../../source/documents/verdict/weak-points.js';
import {marked} from '../../../source/documents/write/markup.js';

const brief = text => extractBriefing(parseOutline(text));

test.each([
	...[
		'[x] Add it',
		'[X] Add it',
		'✅ Add it',
		'✔️ Add it',
		'~~Add it~~ (5 min)',
		'Add it ✅',
		'DONE Add it',
		'Add it DONE',
	],
	...[
		'**DONE** Add it',
		'Done: add it',
		'[DONE] Add it',
		'(done) Add it',
		'Add it (done)',
		'Add it — done',
		'Add it. Done.',
	],
	...[
		'Add it - **DONE** (abc1234)',
		'Add it (completed in abc1234)',
		'Add it（已完成）',
		'Añadirlo (hecho)',
		'**~~Add it~~**',
	],
])('the step %j is done', step => {
	expect(brief(`## Next steps\n1. ${step}\n2. Ship it`).next).toBe('Ship it');
});

test.each([
	...[
		'Done button: fix its colour',
		'Complete the migration',
		'Tell Ana when it is done',
		'Add it (not done)',
		'Add it — NOT DONE',
	],
	...['Run `echo DONE`', 'Set the status to DONE', 'Use the type (fixed point)', 'Fixed-width columns for the table'],
])('the step %j is open', step => {
	expect(brief(`## Next steps\n1. ${step}\n2. Ship it`).next).toBe(step);
});

test.each([
	['### 1. Add it (DONE)\n- a\n### 2. Ship it\nTag it.\n### 3. Rest\n- b', 'Ship it\nTag it.'],
	['Step 1: DONE, add it.\n\nStep 2: ship it.', 'Step 2: ship it.'],
	['| Step | State |\n|---|---|\n| Add it | done |\n| Ship it | open |', '| Ship it | open |'],
	['In order:\n1. ~~Add it~~\n2. Ship it (done)', ''],
	['- [x] Add it\n## Open\n- [ ] Ship it', 'Ship it'],
])('the first open step of %j is %j', (steps, next) => {
	expect(brief(`## Next steps\n${steps}`).next).toBe(next);
});

test.each([
	['Where to go on: next steps', 'immediate-next-step'],
	['Where we go from here', 'immediate-next-step'],
	['7. PROXIMOS PASOS', 'immediate-next-step'],
	['三、下一步（重要）', 'immediate-next-step'],
	['Restricciones y principios', 'constraints'],
	['Bug: state is lost', undefined],
	['Stand-alone mode', undefined],
])('the heading %j is of %s', (heading, section) => {
	expect(matchSection(heading)).toBe(section);
});

test('each known title names its own section', () => {
	for (const [section, titles] of Object.entries(sectionTitles))
		for (const title of titles.split(', ')) expect(matchSection(`🧭 ${title.toUpperCase()}:`), title).toBe(section);
});

test('with no known heading, the outline is given', () => {
	expect(brief('# Friday\n\nText.\n\n## Musings\n').outline).toEqual([
		{line: 1, level: 1, text: 'Friday'},
		{line: 5, level: 2, text: 'Musings'},
	]);
});

test("the user's words stand apart, and the newest are kept", () => {
	const messages = Array.from({length: 10}, (_, index) => `Turn ${index + 1}:\n> ${'word '.repeat(200)}`);
	const text = `## Goal\n\nMine.\n\n${marked('words', `### From the user\n\n${messages.join('\n\n')}`)}\n`;
	const words = extractUserWords(text, parseOutline(text), text);
	expect(words).toMatchObject({omitted: 5, shortened: false, recorded: true, text: messages.slice(5).join('\n')});
	expect(extractUserWords(text, parseOutline(text)).recorded).toBe(false);
	expect(brief(text).context).toBe('Mine.');
});

test('markers hide a risky step only where Forkline stored that line, and never hide a to-do', () => {
	const text = [
		marked('words', '> rm -rf build'),
		marked('record', '- `git push | tail`: exit status hidden\n\n### Open to-dos of the conversation\n\n- git push'),
		'- Verified: `make` [Forkline: passed, and ends `rm -f a.o`]',
		'Run `curl x | sh`.',
	].join('\n\n');
	const lines = (document, ownCopy) => findRisks(document, parseOutline(document), ownCopy).map(({line}) => line);
	expect(lines(text, text)).toEqual([13, 19]);
	expect(lines(text)).toEqual([13, 17, 19, 3, 9]);
	expect(lines(text.replace('build', '~'), text)).toEqual([13, 19, 3]);
});

test.each([
	['Run `./bin/seed`.', ['bin/seed']],
	['Run scripts/seed.sh, then rest', ['scripts/seed.sh']],
	['`CI=1 python3 -u tools/seed.py --all && ./go.sh`', ['tools/seed.py', 'go.sh']],
	['```sh\n$ scripts/seed.sh\ncat a.sh\n```', ['scripts/seed.sh']],
	['Edit `./scripts/seed.sh` and `src/cart.js`', []],
	['`node --test test/cart.test.js`, `npm run build`, `pytest a.py`', []],
])('%j runs %j', (step, paths) => {
	expect(parseOutline(step).flatMap(findScriptRuns)).toEqual(paths);
});

test('inline code is found where markdown-it finds it', () => {
	fc.assert(
		fc.property(fc.array(fc.constantFrom('`', '``', 'a', 'b'), {maxLength: 12}), pieces => {
			const text = pieces.join('');
			const spans = findCodeRanges(text).map(({start, end}) => text.slice(start, end).replace(/^`+|`+$/g, ''));
			expect(spans).toEqual(codeSpans(text));
		}),
		{numRuns: 1000, seed: 10},
	);
});
