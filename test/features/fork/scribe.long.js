import {mkdirSync, realpathSync, rmSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {broadRules, expectSameRequest, notesServer, scriptMischief} from '../../support/scribe.js';
import {sampleDocument, scribeMark, scriptTheJob} from '../../support/script.js';

async function type(terminal, text) {
	await terminal.type(text);
	await terminal.sees(text);
	await terminal.press('Enter');
}

test("a scribe follows /model, and sends the request of an agent, of a receiver and of the user's servers", async () => {
	const app = await startApp({host: 'tmux'});
	const state = join(app.env.HOME, '.claude.json');
	app.write(state, JSON.stringify({...JSON.parse(app.read(state)), ...notesServer(app)}));
	const agents = {clerk: {description: 'Keeps books', prompt: 'You keep the books.'}};
	const flags = [`--agents=${JSON.stringify(agents)}`, '--agent=clerk'];
	const source = await app.start(
		'checkout',
		undefined,
		'--model',
		'sonnet',
		...flags.map(flag => `--claude-arg=${flag}`),
	);
	const terminal = await app.attach('checkout');
	await type(terminal, '/model opus');
	await terminal.sees(/Set model to|Switch model/);
	await terminal.press('Enter');
	await terminal.sees('Set model to');
	await app.json('fork', 'checkout', '--no-open', '--wait');
	expect((await app.model.received(scribeMark)).model).toContain('opus');

	await type(terminal, 'Go on with it.');
	await app.model.received('Go on with it.');
	await app.session('checkout', 'idle');
	const {handoff, scribe} = await expectSameRequest(app, source);
	expect(scribe.model).toContain('opus');

	const {session} = await app.json('open', handoff.id, '--wait');
	await app.model.received(request => request.result?.includes('floats drifted'));
	await expectSameRequest(app, await app.session(session.id, 'idle'));
});

test('a session that was started elsewhere gives a scribe its flags and deny rules', async () => {
	const app = await startApp();
	await app.commit('private.txt', 'the private text');
	const extra = join(app.project, 'extra');
	mkdirSync(extra);
	const settings = {permissions: {allow: broadRules}};
	app.write(join(app.env.HOME, '.claude/settings.json'), JSON.stringify(settings));
	const flags = [
		'--add-dir',
		extra,
		'--mcp-config',
		JSON.stringify(notesServer(app)),
		'--disallowedTools',
		'Read(./private.txt)',
	];
	const command = ['claude', ...flags, '--name', 'plain', '--permission-mode', 'acceptEdits', 'Begin the work.'];
	await app.terminal(command);
	await app.model.received('Begin the work.');
	const source = await app.session('plain', 'idle');
	const expectOnlyReading = scriptMischief(app);
	await expectSameRequest(app, source);
	await expectOnlyReading();
});

/** Real Claude Code behind a script, which stands for another release or for an organisation's policy. */
function wrapClaude(app, script) {
	const claude = realpathSync(join(app.root, 'bin/claude'));
	const wrapper = `#!/bin/bash\nreal=${JSON.stringify(claude)}\n[ "$1" = --print ] || exec "$real" "$@"\n${script}\n`;
	return app.write(join(app.root, 'wrapped-claude'), wrapper, {mode: 0o755});
}

const withEdit = edit => `exec "$real" "$@" > >(sed -u '${edit}')`;
const newTool = withEdit('s/"tools":\\["Task"/&,"Teleport"/');
const managedServers = `case " $* " in *" --strict-mcp-config "*)
	echo 'You cannot use --strict-mcp-config when an enterprise MCP config is present' >&2; exit 1;; esac`;

test.each([
	['a tool is unknown', newTool],
	['only managed rules count', withEdit('s/"managedOnly":false/"managedOnly":true/')],
	['a tool is unknown and servers are managed', `${managedServers}\n${newTool}`],
])('when %s, the scribe has only tools that read', async (_, script) => {
	const app = await startApp();
	await app.commit('private.txt', 'the private text');
	const state = join(app.env.HOME, '.claude.json');
	app.write(state, JSON.stringify({...JSON.parse(app.read(state)), ...notesServer(app)}));
	app.write(join(app.env.HOME, '.claude/settings.json'), JSON.stringify({permissions: {allow: broadRules}}));
	app.env.FORKLINE_CLAUDE = wrapClaude(app, script);
	await app.start('checkout', undefined, '--claude-arg=--disallowedTools=Read(./private.txt)');
	const expectOnlyReading = scriptMischief(app);
	await app.json('fork', 'checkout', '--no-open', '--wait');
	await expectOnlyReading();
	expect((await app.model.received(request => request.result)).result).toContain('No such tool available: Bash');
});

test('when nothing more can be stored during the scribe, the cause is given, and a retry works', async () => {
	const app = await startApp();
	await app.start('checkout');
	const answer = app.model.hold(scribeMark);
	const {handoff} = await app.json('fork', 'checkout', '--no-open');
	await app.model.received(scribeMark);
	const {stdout: worker} = await app.run('pgrep', ['-f', `cli.js worker .*${handoff.id}`]);
	await app.run('prlimit', ['--pid', worker, '--fsize=400']);
	answer({text: sampleDocument});
	const failed = await app.handoff(handoff.id, ({failure}) => failure);
	expect(failed).toMatchObject({state: 'pending', failure: expect.stringContaining('size limit')});
	expect((await app.json('retry', handoff.id, '--no-open', '--wait')).handoff).toMatchObject({
		state: 'ready',
		failure: null,
	});
});

test('when the project cannot take the document, the store keeps it and the hint is to restore it', async () => {
	const app = await startApp();
	await app.start('checkout');
	const answer = app.model.hold(scribeMark);
	const forking = app.refusal('fork', 'checkout', '--wait');
	await app.model.received(scribeMark);
	const [{id, path}] = await app.handoffs();
	rmSync(dirname(path), {recursive: true, force: true});
	const obstacle = app.write(dirname(path), '');
	answer({text: sampleDocument});
	expect((await forking).hint).toContain('forkline handoff restore');
	rmSync(obstacle);
	await app.json('handoff', 'restore');
	expect(app.read(path)).toContain('floats drifted');
	expect((await app.json('retry', id, '--wait')).handoff.state).toBe('consumed');
});

test('a source that was killed with work in the background gets its document at the first asking', async () => {
	const app = await startApp();
	app.model.on('Serve', {tool: 'Bash', input: {command: 'sleep 60', run_in_background: true}});
	const {pid} = await app.start('checkout', 'Serve', '--claude-arg=--allowedTools=Bash');
	process.kill(pid, 'SIGKILL');
	await app.session('checkout', 'ended');
	scriptTheJob(app.model);
	await app.json('fork', 'checkout', '--no-open', '--wait');
	expect(app.model.requests.filter(({last}) => last.includes(scribeMark))).toHaveLength(1);
});
