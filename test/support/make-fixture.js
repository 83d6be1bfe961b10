// Keeps a store as this release writes it, with what the commands say of it. Run it once for a release.
import {cpSync, existsSync} from 'node:fs';
import {join} from 'node:path';
import {filesUnder, storeOf} from './files.js';
import {checkout, makeWorld} from './world.js';

const app = await makeWorld({host: 'tmux'});
try {
	const folder = join(checkout, 'test/fixtures', (await app.forkline(['--version'])).stdout);
	if (existsSync(folder)) throw new Error(`${folder} exists`);
	await app.json('config', 'set', 'staleHours', '48');
	await app.json('work', 'start', '#4821 Add refunds');
	await app.json('work', 'advance', '--evidence', 'The ticket was read', '--pending', 'a plan');
	await app.start('checkout', undefined, '--permission-mode', 'manual');
	const {handoff} = await app.json('fork', 'checkout', '--goal', 'add refunds', '--wait');
	await app.json('send', 'add-refunds', 'Use whole cents, 修复', '--wait');
	await app.session('add-refunds', 'idle');
	await (await app.attach('checkout')).say('/clear');
	await app.session('checkout-2', 'idle');
	await app.json('archive', handoff.id);
	for (const text of ['Round half up.', 'Round half to even.'])
		await app.json('handoff', 'write', '--task', 'tax', text);
	await app.json('handoff', 'track', 'tax');
	await app.json('rename', 'checkout-2', 'after');
	for (const name of ['after', 'add-refunds']) await app.json('stop', name);
	await app.json('hide', 'checkout');

	const commands = [
		['list', '--all'],
		['handoffs', '--all'],
		['messages'],
		['work', 'summary'],
		['config', 'get', 'staleHours'],
		['handoff', 'show', 'tax', '--generation', '1'],
	];
	const replies = [];
	for (const args of commands) replies.push({args, reply: await app.json(...args)});
	// The path of an earlier generation holds the scratch project's hash.
	replies.at(-1).reply.path = undefined;
	app.write(join(folder, 'replies.json'), JSON.stringify(replies, undefined, '\t'));
	cpSync(storeOf(app), join(folder, 'store'), {recursive: true, filter: path => !/\/(live|inbox|locks)$/.test(path)});
	cpSync(join(app.project, '.forkline'), join(folder, 'documents'), {
		recursive: true,
		filter: path => !path.endsWith('.gitignore'),
	});
	cpSync(join(app.env.HOME, '.config/forkline/config.json'), join(folder, 'config.json'));
	for (const path of filesUnder(folder))
		app.write(
			path,
			app.read(path).replaceAll(app.root, '/scratch').replaceAll(app.root.replaceAll('/', '-'), '-scratch'),
		);
} finally {
	await app.close();
}
