import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {filesUnder, storeOf} from '../../support/files.js';
import {addGemini, geminiPrompt, sayToGemini} from '../../support/gemini.js';

test('a dialog between turns needs you, and takes no message', async () => {
	const app = await startApp({host: 'tmux'});
	await addGemini(app);
	await app.json('new', '--agent', 'gemini', '--name', 'shop', 'Begin.');
	const terminal = await app.attach('shop', 'Done.');
	for (const [command, title] of [
		['/settings', 'Apply To'],
		['/privacy', 'Press Esc to exit'],
	]) {
		await app.session('shop', 'idle');
		await sayToGemini(terminal, command);
		await terminal.sees(title);
		expect(await app.session('shop')).toMatchObject({status: 'waiting', waitingFor: 'a dialog'});
		expect(await app.refusal('send', 'shop', 'Hello.')).toMatchObject({code: 'no-messages'});
		await terminal.press('Escape');
		await terminal.sees(geminiPrompt);
	}
	await app.session('shop', 'idle');

	// A look at the screen that began just before a turn's last hook may be noted after it.
	const note = filesUnder(storeOf(app)).find(path => path.endsWith('.screen'));
	app.write(note, JSON.stringify({v: 1, at: Date.now(), status: 'working'}));
	await app.session('shop', 'idle');
});
