// What a far machine shows on this terminal.
import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {quote} from 'shell-quote';
import {expect, test} from 'vitest';
import {bash, manual, requestOf} from '../features/requests/story.js';
import {hosts, startApp} from '../support/app.js';
import {addFar} from '../support/far.js';
import {openAdded} from '../support/far-api.js';

test.each(hosts)('keys that are typed while ssh starts answer no dialog, in %s', async host => {
	const near = await startApp();
	const far = await addFar(near, 'box', {host});
	far.model.on('Begin.', bash('touch allowed'), {text: 'Done.'});
	await far.json('new', '--name=tax', ...manual, '--', 'Begin.');
	const request = await requestOf(far, 'tax');
	// The far shell starts only once the keys are typed.
	const typed = join(far.root, 'typed');
	const wait = `if [ -t 1 ]; then echo Starting; until [ -e ${typed} ]; do sleep 0.1; done; fi\n`;
	far.write(join(far.env.HOME, '.profile'), wait, {flag: 'a'});
	const terminal = await near.terminal([process.execPath, near.cli, 'attach', 'box:tax']);
	await terminal.sees('Starting');
	await terminal.press('1', 'Enter', 'Enter');
	far.write(typed, '');
	await terminal.sees('touch allowed', 'Do you want');
	await expect
		.poll(() => terminal.press('Down').then(() => terminal.text()), {timeout: 60_000, interval: 1000})
		.toMatch(/❯ [23]/);
	expect(existsSync(join(far.project, 'allowed'))).toBe(false);

	const api = openAdded(near);
	const asked = {session: 'tax', request: request.id};
	expect((await api.call('readRequest', asked)).lines).toContainEqual({kind: 'text', text: 'touch allowed'});
	await api.call('answerRequest', {...asked, answer: {kind: 'allow'}});
	await terminal.sees('Done.');
	expect(existsSync(join(far.project, 'allowed'))).toBe(true);
});

test('the way back is a key that the tmux around this terminal does not take', async () => {
	const near = await startApp({host: 'tmux'});
	const far = await addFar(near);
	await far.start('tax');
	const config = near.write(join(near.root, 'tmux.conf'), 'bind -n F12 display-message taken\n');
	const attach = `${quote([process.execPath, near.cli])} attach box:tax; read line`;
	const terminal = await near.terminal(['tmux', '-u', '-f', config, 'new-session', attach]);
	await terminal.sees(/^❯/m, 'F9');
	await terminal.press('F9');
	await terminal.sees('Left box:tax');
});

test('a far shell outlives a ctrl+c, and a far editor changes the far document', async () => {
	const near = await startApp();
	const far = await addFar(near);
	const editor = far.write(join(far.root, 'bin/edit'), '#!/bin/sh\necho Type; read line; echo "$line" >>"$1"\n', {
		mode: 0o755,
	});
	far.write(join(far.env.HOME, '.profile'), `export VISUAL=${editor} SHELL=/bin/sh\n`, {flag: 'a'});
	const api = openAdded(near);
	const show = ({command: {program, args}}) =>
		near.terminal(['sh', '-c', `${quote([program, ...args])}; echo "ended $?"; read line`]);

	await far.start('tax');
	const shell = await show(await api.openTerminal('shellTicket', {session: 'tax'}));
	await shell.sees('A shell in');
	await shell.type(`sh -c 'echo sle""eping; exec sleep 100'\r`);
	await shell.sees('sleeping');
	await shell.press('C-c');
	await shell.type('echo "in $PWD"; exit\r');
	await shell.sees(`in ${far.project}`, 'ended 0');

	await far.json('handoff', 'write', '--task', 'notes', 'Text.');
	const opened = await api.openTerminal('editTicket', {handoff: 'notes'});
	const terminal = await show(opened);
	await terminal.sees('Type');
	await terminal.type('One more line.\r');
	await terminal.sees('ended 0');
	await api.call('finishEditing', {handoff: 'notes', isTemplate: opened.isTemplate, editorSucceeded: true});
	expect((await api.call('handoff show', {handoff: 'notes'})).document).toContain('One more line.');
});
