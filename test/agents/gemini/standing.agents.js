// A conversation as it now stands, in real Gemini.
import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {eventually} from '../../support/eventually.js';
import {addGemini, geminiPrompt, sayToGemini} from '../../support/gemini.js';

test('a draft has no word that was taken back, and a compression leaves no old figure', async () => {
	const app = await startApp({host: 'tmux'});
	const {model, transcripts} = await addGemini(app);
	model.on('Keep the pear', {text: 'Kept.', tokens: 50_000});
	await app.json('new', '--agent', 'gemini', '--name', 'shop', '--model', 'gemini-2.5-pro', 'Keep the pear table.');
	await model.received('Keep the pear');
	const {id} = await app.session('shop', 'idle');
	const terminal = await app.attach('shop', geminiPrompt);
	const contextBecomes = context =>
		eventually(async () => expect(await app.session(id)).toMatchObject({context}) ?? true);

	model.on('Delete the quince', {text: 'It is gone.', tokens: 90_000});
	await sayToGemini(terminal, 'Delete the quince table.');
	await contextBecomes({tokens: 90_010});
	await sayToGemini(terminal, '/rewind');
	await terminal.sees('Stay at current position');
	await terminal.press('Up');
	await terminal.sees('● Delete the quince');
	await terminal.press('Enter');
	await terminal.sees('Confirm Rewind');
	await terminal.press('Enter');
	await terminal.loses('Confirm Rewind');
	await contextBecomes({tokens: 50_010});

	const release = model.hold('Drop the medlar');
	await sayToGemini(terminal, 'Drop the medlar index.');
	await model.received('Drop the medlar');
	await terminal.press('Escape');
	await terminal.sees('Request cancelled');
	release();
	model.on('Plant a loquat', {text: 'Planted.', tokens: 60_000});
	await sayToGemini(terminal, 'Plant a loquat.');
	await contextBecomes({tokens: 60_010});
	await sayToGemini(terminal, '/compress');
	await terminal.sees(/compressed from/);
	await contextBecomes(null);

	const {handoff} = await app.json('fork', 'shop', '--no-model', '--agent', 'claude', '--wait');
	expect(app.read(handoff.path)).toMatch(/> Keep the pear table\.[\s\S]*> Plant a loquat\./);
	expect(app.read(handoff.path)).not.toMatch(/quince|medlar/);

	await app.run('gemini', ['--session-file', transcripts()[0], '-p', 'Try a fig.']);
	const [{session}] = (await app.json('search', 'try a fig')).matches;
	expect((await app.session(session)).source).toEqual({session: id, via: 'branch'});
});
