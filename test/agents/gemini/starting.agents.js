import {expect, test} from 'vitest';
import {addErrand} from '../../support/agent-shell.js';
import {startApp} from '../../support/app.js';
import {row} from '../../support/codex.js';
import {addGemini, geminiPrompt, sayToGemini, shell} from '../../support/gemini.js';
import {firstLineMark} from '../../support/script.js';

test("a fork into Gemini names the setting that turns Gemini's hooks off", async () => {
	const app = await startApp({host: 'tmux'});
	const gemini = await addGemini(app, {settings: {hooksConfig: {enabled: false}}});
	await app.start('checkout');
	expect(await app.refusal('fork', 'checkout', '--no-model', '--agent=gemini', '--wait', '--timeout=30')).toMatchObject(
		{
			code: 'no-hooks',
			message: expect.stringContaining('hooksConfig.enabled'),
		},
	);
	await gemini.model.received(firstLineMark);
});

test('Gemini starts a Claude that asks, and keeps its draft through --stop-source', async () => {
	const app = await startApp({host: 'tmux'});
	const {script, run} = addErrand(app);
	const gemini = await addGemini(app, {settings: {tools: {allowed: [`run_shell_command(${script})`]}}});
	await app.json('new', '--agent=gemini', '--name=shop');
	const terminal = await app.attach('shop', geminiPrompt);
	app.model.on('Make a file', {tool: 'Bash', input: {command: 'touch unasked'}});
	await run('forkline new --name=child "Make a file"', async cue => {
		gemini.model.on(cue, shell(script), {text: 'Done.'});
		await sayToGemini(terminal, cue);
	});
	const child = await row(app, 'child', ({waitingFor}) => /permission/.test(waitingFor));
	expect(child.permissionMode).toBe('default');

	await app.session('shop', 'idle');
	await terminal.type('half a thought');
	await terminal.sees('half a thought');
	const fork = async task => {
		const {handoff} = await app.json('fork', 'shop', `--task=${task}`, '--no-model', '--stop-source', '--wait');
		return (await app.handoff(handoff.id, each => /^(left|stopped)/.test(each.sourceStop))).sourceStop;
	};
	expect(await fork('one')).toBe('left running: it has an unsent draft');
	await terminal.press('C-u');
	await terminal.sees(geminiPrompt);
	expect(await fork('two')).toBe('stopped');
});
