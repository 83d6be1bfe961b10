import {rmSync} from 'node:fs';
import {join} from 'node:path';
import {describe, expect, test} from 'vitest';
import {hosts, startApp} from '../support/app.js';
import {eventually} from '../support/eventually.js';
import {sampleDocument, scribeMark} from '../support/script.js';

describe.each(hosts)('on %s', host => {
	test('no key is lost to or from an attached session in 20 round trips', async () => {
		const app = await startApp({host});
		await app.start('checkout');
		const screen = await app.screen();
		let draft = '';
		for (let trip = 0; trip < 20; trip++) {
			await screen.sees(/checkout +(idle|done)/);
			await screen.press('Enter');
			await screen.sees(`Done.`, draft);
			await screen.type(`q${trip}x`);
			draft += `q${trip}x`;
			await screen.sees(draft);
			await screen.press(...(host === 'tmux' ? ['C-b', 'd'] : ['C-z']));
			await screen.sees('┌ Sessions');
			await screen.type('2');
			await screen.sees('┌ Handoffs');
			await screen.type('1');
		}
		await screen.sees(/checkout +(idle|done)/);
		expect(await app.sessions()).toHaveLength(1);
	});
});

test('keys typed right behind Enter go to the session, not to the screen', async () => {
	const app = await startApp({host: 'tmux'});
	await app.start('checkout');
	const screen = await app.screen();
	await screen.type('\rquick draft');
	expect(await screen.sees('Back to Forkline', 'quick draft')).toMatch(/❯\squick draft/);
});

test('a fork shows progress and outlives the screen; two screens follow the two facts', async () => {
	const app = await startApp();
	await app.start('checkout');
	const answer = app.model.hold(scribeMark);
	const [screen, other] = await Promise.all([app.screen({env: {CI: 'true'}}), app.screen()]);
	await screen.type('f');
	await screen.paste('修复 refunds\n');
	await screen.type('\r');
	await screen.sees('writing handoff', 'reading the conversation');
	await screen.type('q');
	await screen.ends();
	answer({text: sampleDocument});
	await other.type('2');
	await other.sees(/修复-refunds +delivered +✓ document ✓ first line/);
	rmSync((await app.handoffs())[0].path);
	await other.sees(/missing +✗ document ✓ first line/);
	await other.type('a');
	await other.sees('Its document is missing');
	await other.type('y');
	await other.sees('No handoffs.');
	await other.type('.');
	await other.sees(/修复-refunds +archived/);
	await other.type('u');
	await other.sees(/修复-refunds +missing/);
	await other.resize(60, 12);
	await other.loses('Document');
	expect((await other.sees(/┐\n/)).split('\n')[1]).toHaveLength(60);
});

test('edit first, keep, open later, rename, stop, resume and hide, all by keys', async () => {
	const app = await startApp();
	await app.start('checkout');
	const editor = app.write(
		join(app.root, 'editor'),
		'#!/bin/sh\necho "Your note?"\nread -r line\necho "$line" >> "$1"\n',
		{mode: 0o755},
	);
	const screen = await app.screen({env: {EDITOR: editor}});
	await screen.type('ftax\t\t \u0012\r');
	await screen.sees('Your note?');
	await screen.type('Round half up.\r');
	await screen.sees(/tax +handoff ready/, 'The document is ready');
	await screen.type('\r\r');
	expect((await app.model.received(request => request.result)).result).toContain('Round half up.');
	await screen.sees(/❯ └─[○✓] tax +(idle|done)/);
	await screen.type('e\u0015checkout\r');
	await screen.sees('already named "checkout"');
	await screen.type('-tax\r');
	await screen.sees('Renamed to checkout-tax');
	await screen.type('xy');
	await screen.sees('Stopped checkout-tax', /checkout-tax +ended/);
	await screen.type('r');
	await screen.sees(/checkout-tax +(idle|done)/);
	await screen.type('d');
	await screen.loses(/└─[○✓]/);
	await screen.type('u');
	await screen.sees(/└─[○✓] checkout-tax/);
});

test.each(['q', 'ctrl+c', 'SIGTERM', 'SIGINT', 'SIGHUP'])('the terminal is restored after %s', async way => {
	const app = await startApp();
	const script =
		'before=$(stty -g); sh -c \'echo $$ > pid; exec "$@"\' - "$@"; [ "$before" = "$(stty -g)" ] && echo same modes; read -r _';
	const screen = await app.terminal(['sh', '-c', script, '-', process.execPath, app.cli]);
	await screen.sees('Press n');
	if (way.startsWith('SIG')) process.kill(Number(app.read('pid')), way);
	else await screen.press(way === 'q' ? 'q' : 'C-c');
	await screen.sees('same modes');
	expect(await eventually(() => screen.format('#{alternate_on} #{cursor_flag} #{wrap_flag} #{mouse_any_flag}'))).toBe(
		'0 1 1 0',
	);
});
