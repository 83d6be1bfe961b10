// A working day through the screen alone. No command is run but the screen.
import {existsSync, utimesSync} from 'node:fs';
import {join} from 'node:path';
import {expect} from 'vitest';
import {eventually} from './eventually.js';
import {addProject} from './projects.js';
import {scriptTheJob} from './script.js';
import {transcript} from './transcripts.js';

const bash = command => ({tool: 'Bash', input: {command}});
const manual = '--permission-mode manual';
/** With SHOW set, each step prints its screen. */
const look = async (screen, label) => process.env.SHOW && console.log(`#### ${label}\n${await screen.text()}`);

/** A conversation that was held before Forkline came. */
function writeLastWeek(app) {
	const lastWeek = new Date(Date.now() - 7 * 24 * 3600_000);
	const lines = transcript(lastWeek.getTime());
	lines.prompt('Which queue shall we use?', {cwd: app.project});
	lines.reply('We decided on the outbox table, because a broker is one more thing to run.', {cwd: app.project});
	const folder = join(app.env.HOME, '.claude/projects', app.project.replace(/[^A-Za-z0-9]/g, '-'));
	const path = app.write(join(folder, '0b0e8d6c-55f1-4c0b-9a43-7d1f0c2a9e11.jsonl'), lines.text());
	utimesSync(path, lastWeek, lastWeek);
}

async function start(screen, prompt, name, flags = '', worktree = '') {
	await screen.type(`n${prompt}\t${name}\t${flags}\t${worktree}\r`);
	await screen.sees(`Started ${name}`);
}

async function select(screen, name) {
	await screen.type(`/${name}\r`);
	await screen.sees(new RegExp(`❯.* ${name} `));
	await screen.press('Escape');
	await screen.loses(`"${name}"`);
}

/** The footer says when a new dialog takes a pick, and then its `enter`. */
export async function pick(screen, number) {
	await screen.sees('1-9 pick');
	await screen.type(String(number));
	await screen.sees(/ enter (allow|choose|answer)/);
	await screen.press('Enter');
}

async function forkTwice({model}, screen) {
	model.on('Plan refunds', {text: 'Amounts will be whole cents.'});
	await start(screen, 'Plan refunds.', 'checkout');
	await screen.sees(/checkout +done +Amounts will be/, '1 done');
	scriptTheJob(model);
	// The choice to stop the source is made once, and remembered.
	await screen.type('fadd refunds\u0018');
	await screen.sees('stops once');
	await look(screen, 'fork form');
	await screen.type('\r');
	await screen.sees(/❯ ✓ add-refunds ↰1 +done/);
	await screen.type('frefunds ui\r');
	await screen.sees(/❯ ✓ refunds-ui ↰2 +done/);
	await screen.sees(/In all +3 sessions/);
	await look(screen, 'line');
	await screen.type('t');
	await screen.sees('] turn', 'I have read the handoff.');
	await screen.type('q');
	await screen.sees(/refunds-ui ↰2 +idle/);
}

async function answerRequests(app, screen, api) {
	const options = ['Half-up', 'Half-even'].map(label => ({label, description: `Round ${label}`}));
	const questions = [{question: 'How is tax rounded?', header: 'Tax', multiSelect: false, options}];
	app.model.on('Round the tax', {tool: 'AskUserQuestion', input: {questions}}, {text: 'Tax is rounded half-even.'});
	await start(screen, 'Round the tax.', 'tax', manual);
	await screen.sees(/tax +needs you +How is tax/);

	app.model.on('Migrate', bash('touch migrated'), {text: 'The schema is migrated.'});
	await screen.type(`+${api}\r`);
	await screen.sees('forkline · api', 'shop: 1 needs you');
	await start(screen, 'Migrate the schema.', 'schema', manual);
	await screen.sees(/schema +needs you +Bash: touch migrated/, 'c answer');
	expect(await screen.format('#{pane_title}')).toBe('2 need you · forkline');
	await look(screen, 'two need');
	await screen.type('c');
	await screen.sees('touch migrated', 'Allow');
	await look(screen, 'request');
	await pick(screen, 1);
	await screen.sees(/schema +done +The schema is migrated/);
	expect(existsSync(join(api, 'migrated'))).toBe(true);
	await look(screen, 'answered');

	await screen.type('w');
	await screen.sees('forkline · shop', /❯ ◆ tax/, 'api: 1 done');
	await screen.type('c');
	await screen.sees('Round Half-even');
	await look(screen, 'question');
	await pick(screen, 2);
	await app.model.received(({result}) => result?.includes('Half-even'));
	await screen.sees(/tax +done +Tax is rounded/);
}

async function noticeFailureWhileAttached(app, screen, host) {
	const notices = join(app.root, 'notices');
	app.write(join(app.root, 'bin/notify-send'), `#!/bin/sh\necho "$@" >> ${notices}\n`, {mode: 0o755});
	const finish = app.model.hold('Rewrite the guide');
	await start(screen, 'Rewrite the guide.', 'docs');
	await screen.sees(/docs +working/);
	await select(screen, 'tax');
	await screen.press('Enter');
	await screen.sees('Tax is rounded half-even.', 'manual mode');
	await screen.loses('forkline · shop');
	finish({status: 400, error: 'Credit balance too low'});
	if (host === 'tmux') await screen.sees('docs failed');
	else await eventually(() => app.read(notices).includes('docs'));
	await look(screen, 'attached');
	await screen.press(host === 'tmux' ? 'F12' : 'C-z');
	await screen.sees(/tax +idle/, /docs +failed +.*Credit/, '1 failed');
	await look(screen, 'back');
	await screen.type('w');
	await screen.sees(/❯ ✗ docs/);
}

async function findLastWeeksDecision(screen) {
	await screen.type('/outbox');
	await screen.sees('We decided on the outbox');
	await look(screen, 'found');
	await screen.type('\r');
	await screen.sees('one more thing to run', 'Turn 1', 'f fork');
	await look(screen, 'match');
	await screen.type('q');
	await screen.sees('We decided on the outbox');
	await screen.press('Escape');
	await screen.loses('outbox');
}

async function landWorktree(app, screen) {
	const commit = bash('echo 19 > vat.js && git add vat.js && git commit -qm "Add the rate"');
	app.model.on('Add VAT', commit, {text: 'The rate is committed.'});
	await start(screen, 'Add VAT.', 'vat', '--permission-mode acceptEdits --allowedTools=Bash', 'vat');
	await screen.sees(/❯ ✓ vat +done/);
	await look(screen, 'worktree');
	await screen.type('D');
	await screen.sees('Add the rate', '+19');
	await look(screen, 'diff');
	await screen.type('qL');
	await screen.sees('Land vat?', 'vat.js');
	await look(screen, 'land');
	await screen.type('y');
	await screen.sees('Landed vat in main');
	await look(screen, 'landed');
	expect(app.read('vat.js')).toBe('19\n');
	expect(await app.git('worktree', 'list')).not.toContain('[vat]');
}

export async function workTheDay(app, host, size) {
	const api = await addProject(app, 'api');
	writeLastWeek(app);
	const screen = await app.screen(size);
	await screen.sees(/ended +.*outbox|Which queue|which-queue/);
	await forkTwice(app, screen);
	await answerRequests(app, screen, api);
	await noticeFailureWhileAttached(app, screen, host);
	await findLastWeeksDecision(screen);
	await landWorktree(app, screen);
	expect((await screen.text()).split('\n').at(size.rows - 1)).toMatch(/n new {2}f fork.*\? help/);
}
