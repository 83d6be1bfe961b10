// What a draft says of a conversation, where saying it wrongly would mislead its reader.
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {occurrences} from '../../support/context.js';
import {partOf} from '../../support/speaker-story.js';
import {plantedToken, transcript} from '../../support/transcripts.js';

const sectionOf = (document, heading) => document.split(`## ${heading}\n`)[1].split('\n## ')[0].trim();

/** A conversation that began after the project's first commit. */
async function begin() {
	const app = await startApp();
	const said = transcript(Date.now() + 5000).prompt('Mend the cart.', {cwd: app.project});
	async function draft() {
		const path = app.write(join(app.root, 'conversation.jsonl'), said.text());
		return (await app.json('handoff', 'draft', '--transcript', path)).document;
	}
	const edit = path => said.tool('Edit', {file_path: join(app.project, path), old_string: 'a', new_string: 'b'});
	return {app, said, draft, edit};
}

test("a short answer stands beside its question, which is marked as the agent's", async () => {
	const {said, draft} = await begin();
	said.reply('1. Keep the table\n2. Drop the table\n\nWhich?').prompt('2');
	said.reply('The plan: round each line, then sum.').prompt('Implement the plan');
	said.reply('Shall I push?').prompt('Why is the total of an empty cart not zero?').reply('It is.');
	const words = partOf(await draft(), 'From the user');
	expect(words).toMatch(/agent.*1\. Keep the table 2\. Drop the table Which\?[^>]*> 2\n/);
	expect(words).toMatch(/agent.*round each line, then sum[^>]*> Implement the plan\n/);
	expect(words).not.toContain('Shall I push?');
});

test('an answer that was typed into a dialog is printed once', async () => {
	const {said, draft} = await begin();
	const questions = [{question: 'Which database?', options: [{label: 'Postgres'}]}];
	const answers = {'Which database?': 'SQLite, for the tests alone'};
	const told = 'User has answered your questions: "Which database?"="SQLite, for the tests alone".';
	const annotations = {'Which database?': {notes: answers['Which database?']}};
	said.tool('AskUserQuestion', {questions}, told, {toolUseResult: {questions, answers, annotations}}).reply('Good.');
	expect(occurrences(await draft(), 'SQLite, for the tests alone')).toBe(1);
});

test('no next step is one that later work overtook, and an open request is the next step', async () => {
	const {said, draft, edit} = await begin();
	said.tool('TodoWrite', {todos: [{content: 'Find the cause', status: 'in_progress'}]});
	const summary =
		'Summary:\n9. Optional Next Step:\n   Add debug logging.\n\nPlease continue the conversation from here.';
	said.prompt(summary, {isCompactSummary: true});
	expect(sectionOf(await draft(), 'IMMEDIATE NEXT STEP')).toMatch(/Find the cause\n3\. Add debug logging\./);

	edit('cart.js')
		.reply('Mended.')
		.prompt('ship it')
		.bash('git commit -am Mend', '[main 1a2b3c4] Mend')
		.reply('All done.');
	const shipped = await draft();
	expect(sectionOf(shipped, 'IMMEDIATE NEXT STEP')).toMatch(/^Not recorded/);
	expect(shipped).not.toMatch(/debug logging|continue the conversation/);

	said.prompt('Now add refunds.');
	const asked = await draft();
	expect(sectionOf(asked, 'IMMEDIATE NEXT STEP')).toBe(`1. Go on with the user's open request: "Now add refunds."`);
	expect(sectionOf(asked, 'CURRENT STATE')).toMatch(/^The user's last request is still open/);
});

test('a failure is closed by a run that covers it, and otherwise told beside what passed later', async () => {
	const {said, draft} = await begin();
	said.bash('pytest tests/test_cart.py', '1 failed in 0.1s', 1).bash('pytest tests/ --ignore=tests/slow', '9 passed');
	said.bash('npm run lint', '2 errors', 1).bash('npm run lint:fix && npm run lint | tail', '');
	said.bash('go test ./x', 'go: cannot find main module', 1);
	expect(sectionOf(await draft(), 'OPEN THREADS')).toBe('Forkline saw no failure that is still open.');
	said.bash('go test ./cart', 'FAIL\tshop/cart\t0.01s', 1).bash('mise run all', '');
	said.bash('npx jest api', 'Tests: 1 failed, 1 total', 1).bash('make e2e', '');
	expect(sectionOf(await draft(), 'OPEN THREADS')).toContain(
		'and later `make e2e` passed, which may or may not cover it',
	);
});

test('a pass is dated by the edits after it, and commands that only look are not listed', async () => {
	const {said, draft, edit} = await begin();
	said.bash('ls', 'cart.js').bash('grep -rn refund .', '', 1).bash('git status', 'clean');
	said.bash('cargo test', 'test result: ok. 3 passed; 0 failed');
	edit('src/cart.rs').reply('Done.');
	expect(partOf(await draft(), 'Commands')).toBe(
		'- `cargo test`: passed, before edits to `src/cart.rs`\n\nNothing has been checked since the edits to `src/cart.rs`.',
	);
});

test('a draft holds the recent names and the last conclusions, and no secret among them', async () => {
	const {said, draft} = await begin();
	said.bash('git log --oneline', `9f3c2ab Add roundHalfEven\nGITHUB_TOKEN=${plantedToken}`);
	said.reply('The cause is in src/tax/rates.ts.').prompt('And the refunds?');
	said.tool('Grep', {pattern: 'refund_in_cents'}, 'lib/refund.py:3:def refund_in_cents').reply('They are sound.');
	const document = await draft();
	const names = document.slice(document.indexOf('### Recent names')).split(/\s+/);
	expect(names).toEqual(
		expect.arrayContaining(['9f3c2ab', 'roundHalfEven', 'src/tax/rates.ts', 'refund_in_cents', 'lib/refund.py']),
	);
	expect(sectionOf(document, 'CURRENT STATE')).toMatch(/> The cause is in[\s\S]*> They are sound\./);
	expect(document).not.toContain(plantedToken.slice(4));
});
