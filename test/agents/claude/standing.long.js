// A conversation as it now stands, in real Claude Code.
import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {eventually} from '../../support/eventually.js';
import {forklineTool, sampleDocument, scribeMark} from '../../support/script.js';

const pixel = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

async function say(app, terminal, prompt, tokens) {
	const text = `Answer ${app.model.requests.length}.`;
	app.model.rule(({last}) => last.includes(prompt) && {text, tokens});
	await terminal.say(prompt);
	await terminal.sees(text);
}

const becomes = (app, id, fields) =>
	eventually(async () => expect(await app.session(id, 'idle')).toMatchObject(fields) ?? true);

async function clearPrompt(terminal, draft) {
	await terminal.sees(new RegExp(`─\\n❯.${draft}`));
	await terminal.press('C-u');
	await terminal.loses(draft);
}

test('a fork has no word that was taken back, and has what the user ran and pasted', async () => {
	const app = await startApp({host: 'tmux'});
	await app.start('shop', 'Keep the pear table.');
	const terminal = await app.attach('shop');
	app.model.on('Delete the quince', forklineTool('handover_put', {text: sampleDocument}), {text: 'It is gone.'});
	await terminal.say('Delete the quince table.');
	await terminal.sees('It is gone.');
	await app.session('shop', 'idle');
	expect(app.read((await app.handoffs())[0].path)).toContain('> Delete the quince table.');

	await terminal.say('/rewind');
	await terminal.sees('(current)');
	await terminal.press('Up');
	await terminal.sees(/❯ Delete the quince table\.\n.*No code changes/);
	await terminal.press('Enter');
	await terminal.sees('Restore conversation');
	await terminal.press('Enter');
	await clearPrompt(terminal, 'Delete the quince');

	app.write('migrate.sh', 'echo "no such column: plum" >&2; exit 3');
	await terminal.type('!');
	await terminal.say('sh migrate.sh');
	await app.model.received('no such column');
	await app.session('shop', 'idle');
	await terminal.paste(app.write('shot.png', Buffer.from(pixel, 'base64')));
	await terminal.sees('[Image #1]');
	await say(app, terminal, 'Mend that error.');
	await app.session('shop', 'idle');

	app.model.hold('Drop the medlar');
	await terminal.say('Drop the medlar index.');
	await app.model.received('Drop the medlar');
	await terminal.press('Escape');
	await clearPrompt(terminal, 'Drop the medlar');
	await eventually(async () => {
		const {turns} = await app.json('read', 'shop');
		const takenBack = turns.filter(({takenBack}) => takenBack).map(({text}) => text);
		return expect(takenBack).toEqual(['Delete the quince table.', 'It is gone.', 'Drop the medlar index.']) ?? true;
	});
	expect((await app.forkline(['read', 'shop'])).stdout).toMatch(/Turn 2 · user · taken back.*\n> Delete the quince/);

	app.model.on(scribeMark, {text: sampleDocument});
	const {handoff} = await app.json('fork', 'shop', '--wait');
	const document = app.read(handoff.path);
	expect(document).toMatch(
		/Keep the pear[\s\S]*\$ sh migrate\.sh\n\[failed\]\nno such column: plum[\s\S]*Mend that error\.\n\[1 image/,
	);
	expect(document).not.toMatch(/quince|medlar/);
	expect((await app.model.received(scribeMark)).all).not.toMatch(/quince|medlar/);
	expect(app.read(handoff.conversation)).toMatch(/Taken back by the user.*\n> Delete the quince/);
});

test('a compaction shrinks the context, and a copy counts once and has all the words', async () => {
	const app = await startApp({host: 'tmux'});
	await app.json('setup');
	const {id} = await app.start('shop', 'Keep the pear table.');
	const terminal = await app.attach('shop');
	await say(app, terminal, 'Read it all.', 300_000);
	await becomes(app, id, {context: {tokens: 300_010, window: 1_000_000}, usage: {input: 300_100}});
	app.model.rule(({last}) => last.includes('detailed summary') && {text: '<summary>Fruit.</summary>', tokens: 7000});
	await terminal.say('/compact');
	await terminal.sees('Compacted');
	const compacted = await eventually(async () => {
		const session = await app.session(id, 'idle');
		return session.context.tokens < 30_000 && session.usage.input === 307_100 && session;
	});
	expect(compacted.context.window).toBe(1_000_000);
	await say(app, terminal, 'Plant a loquat.', 50_000);
	await becomes(app, id, {usage: {input: 357_100}});

	const {session: original} = await app.model.received('Plant a loquat.');
	const copy = await app.terminal(['claude', '--resume', original, '--fork-session']);
	await copy.sees(/^❯/m, 'Plant a loquat.');
	await say(app, copy, 'Try a fig.', 1000);
	const copied = await eventually(async () => (await app.sessions()).find(each => each.id !== id && each.usage));
	expect(copied).toMatchObject({source: {session: id, via: 'branch'}, usage: {input: 1000, output: 10}});
	for (const words of ['loquat', 'pear'])
		expect((await app.json('search', words)).matches).toMatchObject([{session: id}]);
	const {turns} = await app.json('read', copied.id);
	expect(turns.filter(({role}) => role === 'user').map(({text}) => text)).toEqual([
		'Keep the pear table.',
		'Read it all.',
		'Plant a loquat.',
		'Try a fig.',
	]);
});
