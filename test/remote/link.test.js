import {existsSync, readdirSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import {quote} from 'shell-quote';
import {expect, test} from 'vitest';
import {findProcess, isAlive} from '../../source/system/process.js';
import {startApp} from '../support/app.js';
import {eventually} from '../support/eventually.js';
import {addFar} from '../support/far.js';
import {configure, configureServer, findProcesses, openAdded} from '../support/far-api.js';

test('a far project is watched, read and shown through a real sshd, and runs on when the link drops', async () => {
	const near = await startApp({host: 'tmux'});
	const far = await addFar(near);
	await near.json('machine', 'remove', 'box');
	const touched = join(near.root, 'touched');
	const rude = ['RemoteCommand exit 3', 'RequestTTY force', 'SendEnv SECRET_*', 'ControlPath none', 'StdinNull yes'];
	configure(near, 'box', ...rude, 'PermitLocalCommand yes', `LocalCommand touch ${touched}`);
	configure(near, 'box', `LocalForward ${touched} ${near.root}/nothing`);
	configureServer(far, 'AcceptEnv *');
	// The far side notes its pid, and its start-up file reads what it can.
	far.write(join(far.env.HOME, '.profile'), `cat >/dev/null; echo $$ >${far.root}/pid\n`, {flag: 'a'});
	await near.json('machine', 'add', 'box', 'box');

	const debug = join(near.root, 'debug');
	const api = openAdded(near, {SECRET_TOKEN: 'hunter2', FORKLINE_DEBUG: debug});
	const events = api.watch();
	const {id} = (await api.call('new', {name: 'tax', prompt: 'Round the tax.'})).session;
	const idle = () => events.at(-1)?.overview?.sessions.find(({status, unread}) => status === 'idle' && unread);
	const {pid} = await eventually(idle);
	const server = findProcess(Number(far.read(join(far.root, 'pid'))));
	if (process.platform === 'linux') expect(readFileSync(`/proc/${pid}/environ`, 'utf8')).not.toMatch(/SECRET|SSH_C/);
	expect(existsSync(touched)).toBe(false);

	// Real answers fit their schemas.
	far.write('cart.js', 'changed\n');
	expect((await api.call('readChanges', {session: id})).files[0].lines).toContain('+changed');
	expect((await api.call('captureScreen', {session: id})).join('\n')).toContain('Round the tax.');
	const pieces = [];
	const leftOpen = piece => (pieces.push(piece) < 2 ? undefined : new Promise(() => undefined));
	void api.call('followConversation', {session: id}, {onPiece: leftOpen});
	await eventually(() => pieces.length === 2);
	expect(pieces).toMatchObject([{type: 'opened'}, {type: 'excerpt'}]);
	await far.json('handoff', 'write', '--task', 'notes', 'Text.');
	expect((await api.overview()).handoffs).toMatchObject([{task: 'notes'}]);
	expect((await api.call('judgeHandoff', {handoff: 'notes'})).status.task).toBe('notes');
	await expect(api.call('stop', {session: 'nobody'})).rejects.toHaveProperty(
		'hint',
		expect.stringMatching(/--all-machines/),
	);

	// This terminal is one that the far side has no description of.
	const show = ({program, args}) =>
		near.terminal(['sh', '-c', `${quote([program, ...args])}; echo "ended $?"; read line`], {env: {TERM: 'brand-new'}});
	const {command, wayBack} = await api.openTerminal('attachTicket', {session: 'tax'});
	const terminal = await show(command);
	await terminal.sees('Round the tax.', wayBack);
	await terminal.press('C-q', 'q');
	await terminal.sees('ended 0');
	await (await show(command)).sees('this ticket has been used', 'ended 1');
	expect(readdirSync(join(far.state, 'tickets'))).toEqual([]);

	const shell = await show((await api.openTerminal('shellTicket', {session: id})).command);
	await shell.sees(`A shell in ${far.project}`);

	const masters = await findProcesses(near, '[mux]');
	expect(masters).toHaveLength(1);
	process.kill(masters[0], 'SIGKILL');
	expect(await eventually(() => events.find(({isLost}) => isLost))).toMatchObject({code: 'unreachable'});
	await shell.sees('ended 255');
	await eventually(() => !isAlive(server));
	// The dead connection has left its socket behind.
	expect((await api.overview()).sessions).toMatchObject([{id, pid, status: 'idle', unread: false}]);
	expect(near.read(debug)).toMatch(/"program":"ssh","action":"link".*"failure":"unreachable"/);
});
