// The screen's reader, find and diff together, in a real terminal.
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../support/app.js';
import {eventually} from '../support/eventually.js';
import {sampleDocument} from '../support/script.js';

test('a decision is read, followed, found from another project, and its handoff and diff are looked over', async () => {
	const app = await startApp({host: 'tmux'});
	app.model.on('How do we round', {
		text: '## Rounding\n\nWe use **half-even** on the Straße, because:\n\n- it is fair over many orders, and a long line of a list must hang under its first word when it wraps\n- `Math.round` is not',
	});
	app.model.on('And refunds', {text: 'Refunds keep whole cents.'});
	await app.start('checkout', 'How do we round?');
	const isUnread = async () => (await app.session('checkout')).unread;
	await eventually(isUnread);
	const editor = app.write(join(app.root, 'bin/edit'), '#!/bin/sh\nprintf "\\nAdded by hand.\\n" >> "$1"\n', {
		mode: 0o755,
	});
	const screen = await app.screen({columns: 80, rows: 24, env: {EDITOR: editor}});
	await screen.sees('checkout');

	await screen.type('t');
	await screen.sees('Turn 1 · You', 'We use half-even', 'Turn 1 of 1 · following');
	await eventually(async () => !(await isUnread()));
	await app.json('send', 'checkout', 'And refunds?');
	await screen.sees('Refunds keep whole cents.', 'Turn 2 of 2');
	await screen.type('/STRASSE');
	await screen.sees('Search STRASSE');
	expect(await screen.text('-e')).toMatch(/43mStraße/);
	await screen.type('\r');
	await screen.sees('n N match');
	await screen.type('q');

	await app.git('switch', '-c', 'tax');
	await app.commit('tax.js', 'export const rate = 19;\n', 'Add the tax rate');
	app.write('cart.js', 'a new line\n');
	await screen.type('D');
	await screen.sees('1 commit and 1 dirty file', 'Add the tax rate', '+a new line');
	await screen.resize(200, 50);
	await screen.sees('Files');
	await screen.resize(80, 24);
	await screen.type('q');
	await screen.sees('1 dirty file');

	await app.json('fork', 'checkout', '--from', app.write(join(app.root, 'plan.md'), sampleDocument), '--no-open');
	await screen.type('2');
	await screen.sees(/Verdict +(?!checking)\w/, 'o open  i edit');
	await screen.type('v');
	await screen.sees('Verdict:', 'o open  i edit');
	await screen.type('G');
	await screen.type('i');
	await screen.sees('Added by hand.');
	await screen.close();

	const cwd = join(app.env.HOME, 'api');
	await app.git('init', cwd);
	const other = await app.screen({columns: 80, rows: 24, cwd});
	await other.type('/half-even straße');
	await other.sees('Nothing holds all of those words');
	await other.press('C-p');
	await other.sees(/shop\/checkout +turn 1/);
	await other.type('\r');
	await other.sees('forkline · shop', 'We use half-even', 'esc matches');
	await other.press('Escape');
	await other.sees('Said in all projects', /shop\/checkout +turn 1/);
	await other.type('\r');
	await other.sees('We use half-even');
	await other.type('f');
	await other.sees('Fork checkout');
});
