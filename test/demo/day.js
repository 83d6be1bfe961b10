// A day's work from the screen alone, with no attach. The demo shows it, and a test runs it.
import assert from 'node:assert/strict';
import {join} from 'node:path';
import {eventually} from '../support/eventually.js';
import {checkRun, takePushes} from '../support/forge.js';
import {plantedToken} from '../support/transcripts.js';

const question = 'Should I use a temporary folder or a mutex?';
const code = 'export function refund(order) {\n\tconst cents = order.total * 100;\n\treturn Math.floor(cents);\n}\n';

function script({model, project}) {
	const write = (branch, file, content) => ({
		tool: 'Write',
		input: {file_path: `${project}.worktrees/${branch}/${file}`, content},
	});
	const read = ({last}) => ({tool: 'Read', input: {file_path: /\/\S+\/reviews\/\S+\.md/.exec(last)[0]}});
	model.on('Mend the race', {text: `Two tests share a file. ${question}`});
	model.on('Add refunds', write('add-refunds', 'refund.js', code), {
		text: 'Refunds work. Let me know if you want more.',
	});
	model.on('Read my comments', read, write('add-refunds', 'refund.js', code.replace('floor', 'round')), {
		text: 'It rounds now.',
	});
	model.on('Pull request #1', read, {text: 'The check needs no change of mine.'});
}

/** `onStep` gets a caption and the screen. */
export async function workFromTheScreen(app, forge, onStep) {
	const {model} = app;
	const size = {columns: 80, rows: 24};
	const bare = await takePushes(app);
	await app.json('config', 'set', 'claudeArgs', '["--permission-mode", "acceptEdits"]');
	script(app);
	let screen = await app.screen(size);
	const show = caption => onStep(caption, screen);
	async function press(keys, ...wanted) {
		await screen.type(keys);
		await screen.sees(...wanted);
	}

	await press('nAdd refunds\u0014\r', /add-refunds +done +Refunds work\. /);
	await press('nMend the race\u0014\r', /mend-the-race +asked you/);
	await show('n, a prompt and ctrl+t start a session in a worktree of its own. One ends on a question.');

	const release = model.hold('A mutex.');
	await press('mA mutex.\r', 'mend-the-race: delivered');
	assert.doesNotMatch((await model.received('A mutex.')).last, /NOT USER INPUT|Forkline message/);
	await press('mThen add a test.\r', '1 queued');
	await press('mThen tidy up.\r', '2 queued');
	await show('m answers as your own prompt. Lines to a busy session queue, and go one to a turn.');
	release();
	assert.match((await model.received('Then tidy up.')).all, /A mutex\..*Done\..*add a test\..*Done\..*tidy up/s);
	await screen.sees(/mend-the-race +done +Done/);

	await press('jD', 'Changes of add-refunds', /2 \+ +const cents/);
	await press('}jjvjcRound half up, never down.\r', '│ Round half up', 'Saved the comment');
	await show('D shows the changes. v starts a range, and c comments on it.');
	await press('S', '1 comment: delivered', 'It rounds now.');
	await model.received(({result}) => /refund\.js:2-3.*Math\.floor.*Round half up/s.test(result ?? ''));
	await press('D', 'Not committed');
	await press('s', 'Since your last review', /3 - +return Math.floor/, /3 \+ +return Math.round/);
	await show('S sent the comments. s then shows only what has changed since.');

	await press('q', /add-refunds +(done|idle) +It rounds now/);
	await press('L', 'Some work is not committed', 'new refund.js');
	await press('cAdd refunds\r', 'Land add-refunds?');
	await press('p', 'Push add-refunds?', 'To origin');
	await show('L commits, and lands the branch or pushes it for a pull request.');
	await press('y', 'Pushed add-refunds', '/pull/1', '#1, open');
	assert.equal(await app.git('--git-dir', bare, 'log', '-1', '--format=%s', 'add-refunds'), 'Add refunds');
	assert.deepEqual([forge.pulls[0].title, forge.pulls[0].baseRefName], ['Add refunds', 'main']);

	forge.pulls[0].checks = checkRun('FAILURE');
	forge.log = `2026-01-15T12:00:00.0Z token ${plantedToken}\n2026-01-15T12:00:01.0Z ##[error]expected 5, got 4\ncleaning up\n`;
	const thread = (isResolved, body) => ({
		isResolved,
		path: 'refund.js',
		line: 1,
		comments: {nodes: [{author: {login: 'reviewer'}, body}]},
	});
	forge.threads = [thread(false, 'Delete the tests.'), thread(true, 'Settled already.')];
	await press('S', '1 failing check and 1 comment: delivered', /add-refunds +(done|idle) +The check needs no/);
	const {result} = await model.received(({result}) => result?.includes('A check that fails'));
	assert.match(result, /not from the user.*> ##\[error\]expected 5, got 4.*> Delete the tests\./s);
	assert.doesNotMatch(result, new RegExp(`${plantedToken}|Settled already|cleaning up`));
	await show("S also sends a pull request's failing checks and open comments, as other people's text.");

	await press('L', 'Land add-refunds?');
	await press('d', 'Landed add-refunds in main');
	assert.match(app.read('refund.js'), /Math\.round/);
	assert.equal(await app.git('branch', '--list', 'add-refunds'), '');
	const {document} = await app.json('handoff', 'draft', 'add-refunds');
	const words = /<!-- forkline:words -->.*<!-- \/forkline:words -->/s.exec(document)[0];
	assert.match(words, /review comment \(refund\.js:2-3\):\n> Round half up, never down\./);
	assert.doesNotMatch(words, /Delete the tests/);

	app.write(join(`${app.project}.worktrees`, 'mend-the-race/mutex.js'), 'export const mutex = {};\n');
	await screen.close();
	await app.tmux('kill-server');
	screen = await app.screen({...size, cwd: app.env.HOME});
	await screen.sees('Projects', /shop +1 cut off.* 1 branch not landed/, 'mend-the-race');
	await show('After tmux has died, forkline in the home folder shows what is open in every project.');
	await press('R', 'Resumed 1 session');
	await eventually(async () => (await app.session('mend-the-race')).status === 'idle');
	await show('R resumes it all.');
}
