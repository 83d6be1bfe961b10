// Keeps a store as this release writes it, with what the commands say of it. Run it once for a release:
//   node test/support/make-fixture.js NAME [the cli.js of another build]
import {cpSync, existsSync, rmSync} from 'node:fs';
import {hostname} from 'node:os';
import {join} from 'node:path';
import {eventually} from './eventually.js';
import {cloneInto, connect} from './far.js';
import {filesUnder, storeOf} from './files.js';
import {checkout, makeWorld} from './world.js';

const [name, cli] = process.argv.slice(2);
const app = await makeWorld({host: 'tmux', cli});
const far = await makeWorld({host: 'tmux', cli, git: false});
try {
	const folder = join(checkout, 'test/fixtures', name);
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

	app.model.on('Make the file.', {tool: 'Bash', input: {command: 'touch made', description: 'Make it'}});
	await app.json('new', '--name=asking', '--permission-mode', 'manual', '--', 'Make the file.');
	const request = await eventually(async () => (await app.session('asking')).request);
	await app.json('answer', 'asking', '--request', request.id, '--deny', '--reason', 'Keep the folder clean');
	await app.session('asking', 'idle');

	await cloneInto(app, far);
	await connect(app, far, 'box');
	await app.json('machine', 'add', 'box', 'box', '--path', far.project);
	await app.json('fork', 'add-refunds', '--goal', 'try it there', '--machine', 'box', '--wait');
	await app.json('send', 'box:try-it-there', 'Mind the rounding', '--wait');
	await far.session('try-it-there', 'idle');
	await app.json('fork', 'box:try-it-there', '--goal', 'finish here', '--machine', 'here', '--wait');
	await app.session('finish-here', 'idle');

	for (const each of ['after', 'add-refunds', 'asking', 'finish-here']) await app.json('stop', each);
	rmSync(join(app.env.HOME, '.claude/projects'), {recursive: true});
	await app.json('hide', 'checkout');

	const commands = [
		['list', '--all'],
		['handoffs', '--all'],
		['messages'],
		['work', 'summary'],
		['config', 'get', 'staleHours'],
		['read', 'checkout'],
		['search', 'work', 'checkout'],
		['search', 'rounding'],
		['handoff', 'line', 'finish-here'],
		['handoff', 'show', 'tax', '--generation', '1'],
	];
	const replies = [];
	for (const args of commands) replies.push({args, reply: {...(await app.json(...args)), warnings: undefined}});
	// The path of an earlier generation holds the scratch project's hash.
	replies.at(-1).reply.path = undefined;
	app.write(join(folder, 'replies.json'), JSON.stringify(replies, undefined, '\t'));
	cpSync(storeOf(app), join(folder, 'store'), {
		recursive: true,
		filter: path => !/\/(live|inbox|locks|search)$|\.(index|sessions)$/.test(path),
	});
	cpSync(join(app.project, '.forkline'), join(folder, 'documents'), {
		recursive: true,
		filter: path => !path.endsWith('.gitignore'),
	});
	cpSync(join(app.env.HOME, '.config/forkline/config.json'), join(folder, 'config.json'));
	const rename = (text, root, to) => text.replaceAll(root, `/${to}`).replaceAll(root.replaceAll('/', '-'), `-${to}`);
	for (const path of filesUnder(folder)) {
		const text = rename(rename(app.read(path), app.root, 'scratch'), far.root, 'far');
		app.write(path, text.replaceAll(`"${hostname()}"`, '"host"').replaceAll(`@${hostname()}"`, '@host"'));
	}
} finally {
	await far.close();
	await app.close();
}
