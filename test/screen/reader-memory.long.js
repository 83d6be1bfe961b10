// The screen has a heap of 128 MB in each of these.
import {randomUUID} from 'node:crypto';
import {appendFileSync, readdirSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {growTranscript} from '../bench/large-transcript.js';
import {startApp} from '../support/app.js';
import {storeOf} from '../support/files.js';
import {transcript} from '../support/transcripts.js';

/** Opens the screen on an ended session, whose transcript `fill` adds to between a first turn and a last. */
async function openScreen(app, fill) {
	const conversation = {id: randomUUID(), transcript: join(app.root, 'large.jsonl')};
	const add = lines => appendFileSync(conversation.transcript, lines.text());
	add(transcript(1e12).prompt('The first words.').reply('A walrus at the start.'));
	fill(add, conversation);
	add(transcript().prompt('Go on.').reply('The last words.'));
	await app.json('work', 'start', 'Make the store');
	const created = {type: 'session.created', name: 'large', cwd: app.project, args: [], conversation};
	for (const fact of [created, {type: 'session.prompted'}]) {
		const line = JSON.stringify({v: 1, at: Date.now(), session: 'large000', ...fact});
		appendFileSync(join(storeOf(app), 'journal.jsonl'), `${line}\n`);
	}
	const screen = await app.screen({env: {NODE_OPTIONS: '--max-old-space-size=128'}});
	await screen.sees('large');
	return screen;
}

async function reportPeak(screen, name) {
	if (!process.env.LOOK) return;
	const status = readFileSync(`/proc/${await screen.format('#{pane_pid}')}/status`, 'utf8');
	console.log(name, /VmHWM:\s*(.*)/.exec(status)[1]);
}

const prose = 'The refund keeps whole cents → the total no longer drifts.\n';

const shapes = {
	'300 MB of work': (_, {transcript: path, id}) => growTranscript(path, 300, {sessionId: id, cwd: '/shop'}),
	'150 MB of talk, with replies of 12 MB': add => {
		for (let turn = 0; turn < 2000; turn++) {
			const reply = prose.repeat(turn % 500 === 250 ? 200_000 : 850);
			add(
				transcript(1.1e12 + turn * 10_000)
					.prompt(`Step ${turn}.`)
					.reply(reply),
			);
		}
	},
};

test.each(Object.keys(shapes))('%s are scrolled, stepped through and searched', {timeout: 900_000}, async shape => {
	const app = await startApp({host: 'tmux'});
	const screen = await openScreen(app, shapes[shape]);
	await screen.type('t');
	await screen.sees('The last words.', '] turn');
	await expect.poll(() => screen.text(), {timeout: 800_000, interval: 1000}).toMatch(/Turn \d+ of \d+|Pane is dead/);
	const [, last] = /Turn (\d+) of \1/.exec(await screen.text());
	await screen.type('/walrus\r');
	await screen.sees('A walrus at the start.', `Turn 1 of ${last}`);
	await screen.type('G/step 1250\r');
	await screen.sees(/Step 1250[.:]/);
	await screen.type(']] b');
	await screen.sees(/Turn 125\d of/);
	await screen.type('g]]');
	await screen.sees(`Turn 3 of ${last}`);
	await screen.type('/no such words');
	await screen.sees('no match');
	await reportPeak(screen, shape);
	expect(readdirSync(app.env.TMPDIR).filter(name => name.startsWith('forkline'))).toEqual([]);
});

test('a diff with one endless line, wide files and many new ones is shown', {timeout: 900_000}, async () => {
	const app = await startApp({host: 'tmux'});
	const wide = Array.from({length: 12}, (_, index) => `wide-${index}.csv`);
	for (const name of ['bundle.js', ...wide]) app.write(name, '');
	await app.git('add', '.');
	await app.git('commit', '-m', 'Add the files');
	app.write('bundle.js', `${'x'.repeat(150_000_000)}\n`);
	for (const name of wide) app.write(name, `${'→,'.repeat(450)}\n`.repeat(12_000));
	for (let index = 0; index < 200; index++) app.write(`new/${index}.txt`, `${index}\n`.repeat(60_000));
	for (let index = 0; index < 60_000; index++) app.write(`vendor/part-${index % 500}/lib/file-${index}.js`, '');
	app.write('cart.js', 'export const walrus = 1;\n');
	const screen = await openScreen(app, () => undefined);
	await screen.type('D');
	await expect.poll(() => screen.text(), {timeout: 800_000, interval: 1000}).toMatch(/Not committed|Pane is dead/);
	await screen.sees('Not committed: 60,214 dirty files');
	await screen.type('/walrus\r');
	await screen.sees('+export const walrus = 1;');
	await reportPeak(screen, 'diff');
});
