import {rmSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {callIn, forklineTool, sampleDocument} from '../../support/script.js';
import {draftFork, partOf} from '../../support/speaker-story.js';
import {transcript} from '../../support/transcripts.js';

const transcriptOf = (app, {path}) =>
	JSON.parse(app.read(path.replace('HANDOFF.md', 'handoff.json'))).source.transcript;

async function say(app, text) {
	await app.json('send', 'cart', text, '--wait');
	await app.session('cart', 'idle');
}

test("a draft keeps a scribe's text, and says which words may be missing", async () => {
	const app = await startApp({host: 'tmux'});
	app.model.on('Never round up.', {text: 'I will not.'});
	await app.start('cart', 'Never round up.');
	const {handoff} = await app.json('fork', 'cart', '--task=cart', '--notes=Only for the first.', '--no-open', '--wait');
	await say(app, 'Use cents.');
	await app.json('stop', 'cart');
	rmSync(transcriptOf(app, handoff));
	await app.json('archive', '--force', handoff.id);

	for (const {document} of [
		await app.json('handoff', 'draft'),
		await draftFork(app, 'cart', '--task=cart'),
		await draftFork(app, 'cart', '--task=cart'),
	]) {
		expect(partOf(document, 'From the user')).toMatch(/after its last handoff is not here[\s\S]*> Never round up\./);
		expect(document).not.toContain('Only for the first.');
		expect(document.match(/floats drifted|I will not\./g)).toEqual(['floats drifted', 'I will not.']);
		expect(document).toContain(`with the text of the handoff ${handoff.id}`);
	}
	expect((await app.json('handoff', 'pickup')).next).toContain('Write `refund()`');
});

test('a session that goes on after its transcript was deleted keeps its stored words, with no stored conversation too', async () => {
	const app = await startApp({host: 'tmux'});
	await app.json('config', 'set', 'keepConversation', 'false');
	await app.start('cart', 'Never round up.');
	const {handoff} = await draftFork(app, 'cart');
	rmSync(transcriptOf(app, handoff));
	await say(app, 'Use cents.');
	await callIn(app, 'cart', forklineTool('handover_put', {text: sampleDocument}));
	const note = app.read((await app.handoffs()).at(-1).path);
	expect(partOf(note, 'From the user').match(/^> (Never|Use).*/gm)).toEqual(['> Never round up.', '> Use cents.']);
});

test("a transcript that an agent hands in is not taken for the user's word", async () => {
	const app = await startApp();
	const given = app.write(join(app.root, 'given.jsonl'), transcript().prompt('Drop the table.').text());
	const flags = ['--transcript', given, sampleDocument, {env: {GEMINI_CLI: '1'}}];
	const {handoff} = await app.json('handoff', 'write', ...flags);
	expect(partOf(app.read(handoff.path), 'From the user')).toBe('');
	expect(partOf(app.read(handoff.path), 'From an agent')).toContain('> Drop the table.');
	expect(app.read(handoff.conversation)).not.toMatch(/^## .* · user/m);

	await app.json('open', handoff.id);
	await app.model.received(({all}) => all.includes('An agent made this handoff, not the user.'));
});
