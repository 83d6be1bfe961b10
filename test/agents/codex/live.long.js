import {readdirSync, readlinkSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {
	addCodex,
	answerHookReview,
	codexPrompt,
	escalatedCall,
	row,
	say,
	shellCall,
	usageLimit,
} from '../../support/codex.js';
import {eventually} from '../../support/eventually.js';
import {arrivals, firstLineMark, sampleDocument} from '../../support/script.js';

async function startWithCodex(options) {
	const app = await startApp({host: 'tmux'});
	return {app, codex: await addCodex(app, options)};
}

/** A session that has had one turn, and the terminal that shows it. */
async function begin(app, codex, options = {}) {
	await app.json('new', '--agent', 'codex', '--name', 'shop', 'Begin.', options);
	const terminal = await codex.trustHooks('shop');
	await terminal.sees('Worked for');
	await row(app, 'shop', ({activity}) => activity === 'Done.');
	return terminal;
}

const message = (app, id, test) =>
	eventually(
		async () => (await app.messages()).find(each => each.id === id && test(each)),
		async () => JSON.stringify(await app.messages()),
	);

test('with no prompt: both start-up dialogs, then /new, a kill and /quit', async () => {
	const {app, codex} = await startWithCodex({trusted: false});
	const findAdvice = async () => (await app.json('doctor')).checks.find(({name}) => name === 'codex').detail;
	expect(await findAdvice()).toMatch(/^Codex 0\.177\.3 at .* has not been told to trust/);
	const {start} = await app.json('new', '--agent', 'codex', '--name', 'shop');
	expect(start).toMatchObject({state: 'held', dialog: 'a start-up dialog: folder trust'});
	const asking = await app.attach('shop', 'Trust this folder');
	await asking.pressUntil('Down', /› 2\./);
	await asking.press('Up', 'Enter');
	await row(app, 'shop', ({waitingFor}) => waitingFor?.includes('hooks'));
	const terminal = await codex.trustHooks('shop');
	await app.session('shop', 'idle');
	expect(await findAdvice()).not.toContain('trust');
	expect((await app.refusal('send', 'shop', 'Hello.')).message).toContain('only after its first prompt');

	await say(terminal, 'Begin.');
	const first = await row(app, 'shop', ({activity}) => activity === 'Done.');
	await terminal.sees('Worked for');
	await say(terminal, '/new');
	await terminal.sees('Where should the new conversation run?');
	await terminal.press('Enter');
	await terminal.loses('Begin.');
	await terminal.sees(/shop\n.*shortcuts/);
	await say(terminal, 'Begin again.');
	const second = await row(app, 'shop-2', ({activity}) => activity === 'Done.');
	expect(second).toMatchObject({source: {session: first.id, via: 'clear'}, agent: 'codex', pid: first.pid});
	expect(await app.session('shop', 'ended')).toMatchObject({successor: second.id});

	process.kill(second.pid, 'SIGKILL');
	expect(await app.session('shop-2', 'ended')).toMatchObject({cutOff: true});
	await app.json('resume', '--all');
	await app.session('shop-2', 'idle');
	await say(await app.attach('shop-2', 'Begin again.'), '/quit');
	expect(await app.session('shop-2', 'ended')).toMatchObject({cutOff: false, failure: null});
});

test('a message waits out an interruption, and none is doubled by a stop and a retry', async () => {
	const {app, codex} = await startWithCodex();
	const terminal = await begin(app, codex);
	codex.model.hold('Think.');
	codex.model.on('Enough.', {text: 'Fine.'});
	await say(terminal, 'Think.');
	await codex.model.received('Think.');
	await terminal.press('Escape');
	await row(app, 'shop', ({status, activity}) => status === 'idle' && activity === 'Interrupted');
	const {message: held} = await app.json('send', 'shop', 'First.');
	expect(held).toMatchObject({state: 'queued', reason: expect.stringContaining('was interrupted')});
	const {message: withdrawn} = await app.json('send', 'shop', 'Never.');
	await app.json('cancel', withdrawn.id);
	await say(terminal, 'Enough.');
	await message(app, held.id, ({state}) => state === 'delivered');

	// A process that is paused leaves the message in Codex's queue. The hook says idle before the turn is over.
	await terminal.sees(/First\..*Worked for/s);
	const {pid} = await row(app, 'shop', ({status}) => status === 'idle');
	process.kill(pid, 'SIGSTOP');
	const {message: left} = await app.json('send', 'shop', 'Second.');
	const isInQueue = name => name.startsWith('queue_') && app.read(join(codex.home, name)).includes(left.id);
	await eventually(() => readdirSync(codex.home).some(isInQueue));
	process.kill(pid, 'SIGKILL');
	await message(app, left.id, ({state, reason}) => state === 'failed' && reason.includes('if the session is resumed'));
	await app.json('resume', 'shop');
	await app.json('retry', left.id, '--wait');
	await app.json('send', 'shop', 'Third.', '--wait');
	expect(arrivals(await codex.model.received('Third.'))).toEqual(['First.', 'Second.', 'Third.']);
});

test('a Codex without --config gets its hooks from a profile, in the home of the session', async () => {
	const app = await startApp({host: 'tmux'});
	const codex = await addCodex(app, {home: join(app.env.HOME, 'work-codex')});
	const program = join(app.root, 'bin/codex');
	const real = readlinkSync(program);
	rmSync(program);
	const refuse = `for each; do [ "$each" = --config ] && echo "error: unexpected argument '--config'" >&2 && exit 2; done`;
	app.write(program, `#!/bin/sh\n${refuse}\nexec ${real} "$@"\n`, {mode: 0o755});
	const config = app.read(codex.configPath);
	await begin(app, codex, {env: {CODEX_HOME: codex.home}});
	await app.json('stop', 'shop');

	// This stands for a choice that Codex saved in the profile. The shell that resumes has no CODEX_HOME.
	const profile = join(codex.home, 'forkline.config.toml');
	app.write(profile, `sandbox_mode = "danger-full-access"\n${app.read(profile)}`);
	expect((await app.json('resume', 'shop')).start.state).toBe('up');
	await app.json('send', 'shop', 'Hello.', '--wait');
	expect((await codex.model.received('Hello.')).all).toContain('Begin.');
	expect(app.read(profile)).not.toContain('danger-full-access');
	expect(app.read(codex.configPath)).toBe(config);
});

test('with its hooks not trusted, a receiver is said to run, and no more', async () => {
	const {app, codex} = await startWithCodex();
	const {session} = await app.json('open', app.write('plan.md', sampleDocument), '--agent', 'codex');
	await answerHookReview(await app.attach(session.id, 'Hooks need review'), ['Escape']);
	await codex.model.received(firstLineMark);
	await row(app, 'plan', ({agentLacks}) => agentLacks.includes('status'));
	expect(await app.handoffs()).toMatchObject([{state: 'ready', unconfirmed: true}]);
	expect((await app.refusal('send', 'plan', 'Hello.')).message).toContain("without Forkline's hooks");
});

test('a question shows as waiting, and a command in a session is known as its own', async () => {
	const {app, codex} = await startWithCodex({settings: ['features.default_mode_request_user_input = true']});
	const terminal = await begin(app, codex);
	const options = ['Cents', 'Floats'].map(label => ({label, description: label}));
	const questions = [{id: 'unit', header: 'Unit', question: 'Which unit?', options}];
	codex.model.on('Ask me.', {tool: 'request_user_input', input: {questions}}, {text: 'Cents it is.'});
	await say(terminal, 'Ask me.');
	await terminal.sees('Which unit?');
	await row(app, 'shop', ({waitingFor}) => waitingFor === 'a question');
	await terminal.press('Enter');
	await row(app, 'shop', ({activity}) => activity === 'Cents it is.');

	const forkline = `${process.execPath} ${app.cli}`;
	codex.model.on('Recall.', shellCall(`${forkline} search Begin --line self`), ({result}) => ({text: result}));
	await say(terminal, 'Recall.');
	const recalled = await codex.model.received(({all, result}) => all.includes('Recall.') && result !== undefined);
	expect(recalled.result).toMatch(/shop[\s\S]*Begin\./);

	await app.session('shop', 'idle');
	codex.model.on('Tell.', escalatedCall(`${forkline} send self 'A note.'`));
	await say(terminal, 'Tell.');
	await terminal.sees('Yes, proceed');
	await terminal.press('Enter');
	await eventually(async () => (await app.messages()).some(({from}) => from === 'session "shop"'));
});

test('no flag, model or mode crosses between Claude Code and Codex', async () => {
	const {app, codex} = await startWithCodex();
	await app.start('plan', 'Plan it.', '--model', 'claude-haiku-4-5', '--permission-mode', 'plan');
	const toCodex = ['fork', 'plan', '--no-model', '--agent', 'codex', '--name', 'shop'];
	expect((await app.refusal(...toCodex, '--claude-arg=--verbose')).message).toContain('"--verbose"');
	await app.json(...toCodex);
	await (await codex.trustHooks('shop')).sees(codexPrompt);
	expect((await codex.model.received(firstLineMark)).model).toBe('gpt-5.5');
	expect(await app.session('shop', 'idle')).toMatchObject({claudeArgs: [], model: null});

	const {session} = await app.json('fork', 'shop', '--no-model', '--agent', 'claude', '--name', 'back', '--wait');
	expect(session).toMatchObject({claudeArgs: [], model: null});
	expect(await app.session('shop')).toMatchObject({permissionMode: 'workspace-write on-request user'});

	app.model.on('Go on.', {status: 429, error: 'You have reached your usage limit'});
	await app.json('send', 'back', 'Go on.');
	await row(app, 'back', ({outOfQuota}) => outOfQuota);
});

test('a turn that no hook starts or ends is seen all the same', async () => {
	const block = 'grep -q Forbidden && echo Not that >&2 && exit 2; exit 0';
	const tables = ['[[hooks.UserPromptSubmit]]', `hooks = [{type = "command", command = "${block}"}]`];
	const {app, codex} = await startWithCodex({tables});
	const terminal = await begin(app, codex);
	expect((await app.refusal('send', 'shop', 'Forbidden.', '--wait')).code).toBe('message-failed');
	await app.session('shop', 'idle');

	const release = codex.model.hold('Look at the cart');
	await say(terminal, '/review Look at the cart');
	await app.session('shop', 'working');
	release({text: 'No faults.'});
	await app.session('shop', 'idle');
	expect(await app.sessions()).toHaveLength(1);
	await app.json('send', 'shop', 'Allowed.', '--wait');
	expect(arrivals(await codex.model.received('Allowed.'))).toEqual(['Allowed.']);
});

test('the screen alone follows a dialog and a usage limit, and a long notice arrives whole', async () => {
	const {app, codex} = await startWithCodex();
	const references = Array.from({length: 40}, (_, index) => `- \`src/${'缺'.repeat(60)}/gone-${index}.js:1\``);
	const document = app.write('plan.md', sampleDocument.replace('- `cart.js:1`', references.join('\n')));
	const release = codex.model.hold(firstLineMark);
	const screen = await app.screen();
	const {session} = await app.json('open', document, '--agent', 'codex');
	await screen.sees(/plan.*needs you/);
	await (await codex.trustHooks(session.id)).close();
	await screen.sees(/plan.*working/);
	const {last} = await codex.model.received(firstLineMark);
	expect(last).toContain('Weak points of the document');
	expect(last).not.toMatch(/tokens truncated|Full hook output saved/);
	release(usageLimit);
	await screen.sees(/plan.*failed/, 'usage limit');
});
