// What the commands print, as text and with --json, here and on another machine. `-u` writes the record anew.
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../support/app.js';
import {eventually} from '../support/eventually.js';
import {addFar} from '../support/far.js';
import {sampleDocument} from '../support/script.js';

/** What differs from run to run. */
const varying = [
	[/\/tmp\/fl-\w+/g, 'ROOT'],
	[/\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b/g, 'UUID'],
	[/-tmp-fl-\w+/g, 'ROOT'],
	[/\d{4}-\d\d-\d\d([T ][\d:.]+Z?)?/g, 'DATE'],
	[/\b\d\d:\d\d\b/g, 'TIME'],
	[/\b[0-9a-f]{7,64}\b/g, 'HEX'],
	[/\b(just now|now|\d+m( ago)?)\b/g, 'AGE'],
	[/at a shell on [\w.-]+/g, 'at a shell on HOST'],
	[/^! Searched .*\n/gm, ''],
	[/ {2,}/g, '  '],
];

/** The fields of a `--json` object, at every depth, each with its type. */
function listFields(value, path = '') {
	if (Array.isArray(value))
		return value.length > 0 ? value.flatMap(each => listFields(each, `${path}[]`)) : `${path}[]`;
	if (value === null || typeof value !== 'object')
		return `${path}:${/(^|\.)machine$/.test(path) || value === null ? value : typeof value}`;
	const fields = Object.entries(value).flatMap(([key, each]) => listFields(each, `${path}.${key}`));
	return fields.length > 0 ? fields : `${path}{}`;
}

function startRecord(app) {
	const lines = [];
	const ids = new Set();
	async function run(...args) {
		const {stdout, stderr, exitCode} = await app.forkline(args);
		const object = args[0] === '--json' ? JSON.parse(stdout) : undefined;
		const fields = object && !object.error ? [...new Set(listFields(object))].sort().join(' ') : stdout;
		lines.push(`$ forkline ${args.map(each => each.split('\n')[0]).join(' ')}`, fields);
		lines.push(...stderr.split('\n').flatMap(line => (line ? `! ${line}` : [])), `exit ${exitCode}`, '');
		for (const [, id] of stdout.matchAll(/(?:"id":"|Message |\()([a-z0-9]{8})[":)]/g)) ids.add(id);
		return object;
	}
	return {
		run,
		json: (...args) => run('--json', ...args),
		both: (...args) => run(...args).then(() => run('--json', ...args)),
		async check(name) {
			const text = [...ids].reduce((rest, id) => rest.replaceAll(id, 'ID'), lines.join('\n'));
			const steady = varying.reduce((rest, [pattern, word]) => rest.replace(pattern, word), text);
			await expect(steady).toMatchFileSnapshot(`record-${name}.txt`);
		},
	};
}

/** A background hook records a turn's line and its usage, in either order, after the session has become idle. */
const waitForTurnRecord = (app, name) =>
	eventually(async () => {
		const session = await app.session(name, 'idle');
		return session.unread && session.usage && session;
	});

/** A day's commands, on what is in `there`. `at` makes an address of a name, and `on` is the flag that chooses a machine. */
async function spendDay({run, json, both}, there, at, on) {
	await both('handoffs', ...on);
	await both('worktree', 'list', ...on);
	await both('prune', ...on);
	await run('new', ...on, '--name', 'cart', '--worktree', 'side', 'Mind the cents.');
	await there.model.received('Mind the cents.');
	const {cwd} = await waitForTurnRecord(there, 'cart');
	await both('seen', at('cart'));
	await both('list', ...(on.length > 0 ? ['--all-machines'] : []));
	await both('rename', at('cart'), 'cart');
	await both('hide', at('cart'));
	await both('hide', '--undo', at('cart'));
	await json('preview', at('cart'));
	await both('read', at('cart'));
	await both('read', at('cart'), '--turn', '9');
	await both('search', 'cents', '--line', at('cart'));
	await both('search', 'absent', '--line', at('cart'));
	await both('answer', at('cart'));
	await both('attach', at('cart'));
	there.write(join(cwd, 'cents.js'), 'export const cents = 100;\n');
	await both('diff', at('cart'), '--committed');
	await both('worktree', 'land', 'side', ...on);
	await there.git('-C', cwd, 'add', '.');
	await there.git('-C', cwd, 'commit', '-m', 'Count cents');
	await run('send', at('cart'), 'Round half up.', '--wait');
	await there.model.received('Round half up.');
	await there.session('cart', 'idle');
	await both('messages', at('cart'));
	await both('send', at('cart'), 'two\nlines');
	await both('cancel', at('nothing'));
	await both('retry', at('nothing'));

	await run('fork', at('cart'), '--no-model', '--no-open', '--goal', 'add refunds');
	await there.json('handoff', 'write', '--task', 'taxes', sampleDocument);
	await both('handoffs', ...on);
	await both('handoffs', '--verdicts', ...on);
	for (const command of ['check', 'status', 'pickup', 'show', 'history', 'line', 'track', 'restore'])
		await both('handoff', command, at('taxes'));
	await json('handoff', 'draft', at('cart'));
	await both('copy', at('taxes'), '--first-line');
	await both('archive', at('taxes'));
	await run('archive', '--force', at('taxes'));
	await json('unarchive', at('taxes'));
	await run('open', at('taxes'), '--wait');
	await waitForTurnRecord(there, 'taxes');
	await json('retry', at('taxes'));
	await json('handoff', 'pickup', '--done', at('taxes'));
	await both('prune', ...on);
	await json('prune', '--yes', ...on);

	await run('stop', at('taxes'));
	await both('send', at('taxes'), 'Too late.');
	await run('resume', at('taxes'));
	await there.session('taxes', 'idle');
	await both('resume', '--all', ...on);
	await both('forget', at('taxes'));
	await json('stop', at('taxes'));
	await both('forget', at('taxes'));
	await run('forget', at('taxes'), '--yes');
	await both('autoclear', 'now', at('cart'));
	await both('worktree', 'remove', 'side', ...on);
	await both('worktree', 'land', 'side', ...on);
	await run('worktree', 'land', 'side', '--yes', ...on);
	await both('stop', at('nobody'));
}

test('on this machine', async () => {
	const app = await startApp({host: 'tmux'});
	const record = startRecord(app);
	const {run, json, both} = record;
	await spendDay(record, app, name => name, []);
	await both('handoff', 'write', '--task', 'notes', sampleDocument);
	await both('archive', '--consumed');
	await both('list', '--mermaid', '--status', 'working');
	await both('work', 'start', 'SHOP-1 Add refunds');
	await both('work', 'advance');
	await both('work', 'resume');
	await both('work', 'summary');
	await both('autoclear', 'status');
	await both('autoclear', 'off');
	await both('config', 'set', 'mouse', 'false');
	await both('config', 'get', 'mouse');
	await both('config', 'unset', 'mouse');
	await both('config', 'get', 'nothing');
	await json('config');
	await both('machine');
	await both('setup', '--remove');
	await json('completion', 'bash');
	for (const words of [['ha'], ['handoff', 's'], ['stop', ''], ['list', '--status', ''], ['fork', 'cart', '--w']])
		await run('complete', '--', ...words);
	for (const words of [
		['nothing'],
		['handoff'],
		['stop'],
		['list', '--nothing'],
		['list', '--status', 'x'],
		['resume'],
	])
		await run(...words);
	await run('send', 'cart', 'Go', '--timeout', 'soon');
	await run('search', 'x', '--line', 'cart', '--all-projects');
	await record.check('local');
});

test('on another machine', async () => {
	const app = await startApp({host: 'tmux'});
	const far = await addFar(app);
	const record = startRecord(app);
	await spendDay(record, far, name => `box:${name}`, ['--machine', 'box']);
	await record.run('stop', 'box:');
	await record.run('handoffs', '--machine', 'nowhere');
	await record.run('handoff', 'draft', 'box:cart', '--transcript', 'x.jsonl');
	await record.both('machine', 'list');
	await record.both('machine', 'remove', 'box');
	await record.check('remote');
});
