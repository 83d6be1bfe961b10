import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {occurrences, rowBecomes, rule} from '../../support/context.js';
import {addGemini, geminiPrompt, sayToGemini} from '../../support/gemini.js';

test('Gemini gets the words back with the prompt after a compression', async () => {
	const app = await startApp({host: 'tmux'});
	const {model} = await addGemini(app);
	model.on(rule, {text: 'Kept.', tokens: 50_000});
	await app.json('new', '--agent=gemini', '--name=cart', '--model=gemini-2.5-pro', rule);
	await rowBecomes(app, 'cart', {status: 'idle', context: {tokens: 50_010, compactsAt: 524_288}});
	const terminal = await app.attach('cart', geminiPrompt);
	await sayToGemini(terminal, '/compress');
	await terminal.sees(/compressed from/);
	for (const prompt of ['Go on.', 'And further.']) {
		model.on(prompt, {text: `Answered: ${prompt}`});
		await sayToGemini(terminal, prompt);
		await terminal.sees(`Answered: ${prompt}`);
		expect(occurrences(model.requests.at(-1).all, rule)).toBe(1);
		await rowBecomes(app, 'cart', {compactions: 1, restored: true, status: 'idle'});
	}
	const {turns} = await app.json('read', 'cart');
	expect(turns.filter(({role}) => role === 'user').map(({text}) => text)).toEqual([rule, 'Go on.', 'And further.']);
});
