import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {addGemini, geminiPrompt, sayToGemini, shell} from '../../support/gemini.js';
import {firstLineMark, sampleDocument} from '../../support/script.js';

async function start() {
	const app = await startApp({host: 'tmux'});
	return {app, ...(await addGemini(app))};
}

test('a receiver reads a document from outside, and is not given the folder round it', async () => {
	const {app, model, home} = await start();
	app.write(join(home, 'trustedFolders.json'), JSON.stringify({[app.env.HOME]: 'TRUST_FOLDER'}));
	const document = app.write(join(app.env.HOME, 'Downloads/plan.md'), sampleDocument);
	const beside = app.write(join(app.env.HOME, 'Downloads/payslip.txt'), 'the private text');
	model.on(firstLineMark, {tool: 'read_file', input: {file_path: beside}}, shell(`cat ${document}`), {text: 'Read.'});
	const {session} = await app.json('open', document, '--agent=gemini');
	const refused = await model.received(({result}) => result);
	expect(refused.all).not.toMatch(/the private text/);
	expect(refused.result).toMatch(/workspace/);
	await (await app.attach(session.id, 'Allow once')).press('Enter');
	await model.received(({result}) => result?.includes('Amounts are whole cents'));
});

test('a Gemini that restarts itself does not run its first prompt again, unless asked', async () => {
	const {app, model} = await start();
	const prompt = 'Drop the quince table.';
	const countRuns = () => model.requests.filter(({last}) => last.includes(prompt)).length;
	await app.json('new', '--agent=gemini', '--name=shop', '--model=gemini-2.5-pro', prompt);
	await model.received(prompt);
	await app.session('shop', 'idle');
	const terminal = await app.attach('shop', geminiPrompt);
	await sayToGemini(terminal, '/settings');
	await terminal.sees('Vim Mode');
	await terminal.type('Hide Window Title');
	await terminal.sees(/● Hide Window Title/);
	await terminal.press('Enter');
	await terminal.sees('require a restart');
	await terminal.press('r');
	await terminal.sees('held back');
	expect(countRuns()).toBe(1);

	model.on(prompt, {text: 'Dropped again.'});
	await sayToGemini(terminal, prompt);
	await terminal.sees('Dropped again.');
	expect(countRuns()).toBe(2);
});
