import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {addCodex, codexPrompt, say} from '../../support/codex.js';
import {firstLineMark} from '../../support/script.js';

test("a Codex receiver and a resumed Codex keep the session's reasoning effort", async () => {
	const app = await startApp({host: 'tmux'});
	const codex = await addCodex(app, {settings: ['model_reasoning_effort = "xhigh"']});
	await app.json('new', '--agent=codex', '--name=shop');
	const terminal = await codex.trustHooks('shop');
	await terminal.sees(codexPrompt);
	await say(terminal, 'Begin.');
	await codex.model.received('Begin.');
	await app.session('shop', 'idle');
	app.write(codex.configPath, app.read(codex.configPath).replace('"xhigh"', '"low"'));

	await app.json('fork', 'shop', '--agent=codex', '--no-model', '--wait');
	expect((await codex.model.received(firstLineMark)).body.reasoning.effort).toBe('xhigh');
	await app.json('stop', 'shop');
	await app.json('resume', 'shop');
	await say(await app.attach('shop', codexPrompt), 'Go on.');
	expect((await codex.model.received('Go on.')).body.reasoning.effort).toBe('xhigh');
});
