import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {addCodex, row, say} from '../../support/codex.js';
import {eventually} from '../../support/eventually.js';
import {filesUnder, storeOf} from '../../support/files.js';

test('a dialog after a turn needs you and holds messages back, and /delete ends the session', async () => {
	const app = await startApp({host: 'tmux'});
	const codex = await addCodex(app);
	await app.json('new', '--agent', 'codex', '--name', 'shop', 'Begin.');
	const terminal = await codex.trustHooks('shop');
	await terminal.sees('Worked for');
	await app.session('shop', 'idle');

	codex.model.on('Plan it.', {text: '<proposed_plan>\n# Plan\n1. Count the cents.\n</proposed_plan>'});
	await terminal.press('BTab');
	await terminal.sees('Plan mode');
	await say(terminal, 'Plan it.');
	await terminal.sees('Implement this plan?');
	// It is noted though no command looks, so that other projects' screens hear of it.
	const notes = () => filesUnder(join(storeOf(app), 'live')).filter(path => path.endsWith('.screen'));
	await eventually(() => notes().some(path => readFileSync(path, 'utf8').includes('"a dialog"')));
	expect(await app.session('shop')).toMatchObject({status: 'waiting', waitingFor: 'a dialog'});
	await terminal.press('Escape');
	await app.session('shop', 'idle');

	// A message that waits for a turn's end must not slip in before the dialog.
	const release = codex.model.hold('Plan it again.');
	await say(terminal, 'Plan it again.');
	await codex.model.received('Plan it again.');
	await app.json('send', 'shop', 'Mind the cents.');
	release({text: '<proposed_plan>\n# Plan\n1. Count again.\n</proposed_plan>'});
	await terminal.sees('Implement this plan?');
	await app.session('shop', 'waiting');
	expect(app.read(join(storeOf(app), 'messages.jsonl'))).not.toContain('message.enqueued');
	await terminal.press('Escape');
	await codex.model.received('Mind the cents.');
	await row(app, 'shop', ({status, activity}) => status === 'idle' && activity === 'Done.');
	// The hook says idle before the turn is over, and until then Codex refuses the command.
	await terminal.sees(/Mind the cents\..*Worked for/s);

	await say(terminal, '/delete');
	await terminal.sees('Delete this session?');
	await app.session('shop', 'waiting');
	await terminal.press('Down', 'Enter');
	expect(await app.session('shop', 'ended')).toMatchObject({cutOff: false});
});
