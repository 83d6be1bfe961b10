// What the receiving side does with a parcel that no sound Forkline would send. Nothing here needs a link.
import {createHash} from 'node:crypto';
import {existsSync, readdirSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import {expect, onTestFinished, test, vi} from 'vitest';
import {tighten} from '../../../source/agents/claude/permissions.js';
import {readJournal, record} from '../../../source/model/journal.js';
import {makeContext} from '../../../source/operation.js';
import {findOperation} from '../../../source/operations.js';
import {openProject} from '../../../source/store/project.js';
import {startApp} from '../../support/app.js';
import {describeCheckout} from '../../support/carry.js';

const handoff = 'abcdefgh';
const from = {id: 'farfarfa', label: 'box'};
const sumOf = bytes => createHash('sha256').update(bytes).digest('hex');

async function setUp() {
	const app = await startApp({host: 'tmux'});
	for (const name of Object.keys(process.env)) vi.stubEnv(name, undefined);
	for (const [name, value] of Object.entries(app.env)) vi.stubEnv(name, value);
	onTestFinished(() => vi.unstubAllEnvs());
	const project = openProject(app.project);
	/** As on a link, an operation runs only on what its schema has let through. */
	async function call(name, input) {
		const asked = await findOperation(name, 'remote');
		const {data, error} = asked.input.safeParse(input);
		if (error) throw new Error(`a bad ${error.issues[0].path.join('.')}`);
		return asked.run(makeContext({project, folder: project.root, caller: {via: 'shell'}}), data);
	}
	const work = {head: await app.git('rev-parse', 'HEAD'), leftBehind: 0, largeFiles: [], bases: [], subfolder: ''};

	/** Sends files as a parcel, whose manifest `change` may spoil. */
	async function send(more, change = () => undefined) {
		const contents = Object.entries({'HANDOFF.md': '# Refunds\n', ...more}).map(([name, text]) => [
			name,
			Buffer.from(text),
		]);
		const parcel = Buffer.concat(contents.map(([, bytes]) => bytes));
		const line = {sessions: [], handoffs: [], hasSidecar: 'handoff.json' in more, wasDistrusted: false};
		const manifest = {
			v: 1,
			sum: sumOf(parcel),
			files: contents.map(([name, bytes]) => ({name, size: bytes.length})),
			outline: {task: 'refunds'},
			generation: 1,
			past: {root: '/far', worktree: '/far', sum: sumOf(''), ...line, work: {...work}},
		};
		change(manifest);
		await call('offerParcel', {handoff, manifest});
		await call('writePiece', {handoff, sum: manifest.sum, offset: 0, data: parcel.toString('base64')});
		return call('receiveParcel', {handoff, from, wishes: {}, manifest});
	}
	return {app, project, call, send};
}

/** A pack whose commit has one file under a name of the test's choosing. It is made in a repository of its own. */
async function packWith(app, mode, name, content) {
	const other = join(app.root, `other-${readdirSync(app.root).length}`);
	await app.git('init', other);
	const git = async (args, input) => (await app.run('git', args, {cwd: other, input})).stdout;
	const blob = await git(['hash-object', '-w', '--stdin'], content);
	const entry = Buffer.concat([Buffer.from(`${mode} ${name}\0`), Buffer.from(blob, 'hex')]);
	const tree = await git(['hash-object', '-w', '-t', 'tree', '--literally', '--stdin'], entry);
	const head = await git(['commit-tree', '-m', 'Odd', tree]);
	const sum = await git(['pack-objects', 'odd'], [head, tree, blob, ''].join('\n'));
	return {head, pack: readFileSync(join(other, `odd-${sum}.pack`))};
}

function sidecarNaming(path) {
	const repository = {root: '/far', worktree: '/far', branch: null, head: null, upstream: null, rootCommits: []};
	const dirty = [{path, status: '??', fingerprint: 'absent'}];
	const facts = {v: 1, task: 'refunds', generation: 1, writtenAt: new Date().toISOString(), author: 'draft'};
	const nothing = {database: null, source: null, checks: [], downgraded: [], redactions: 0, damagedLines: 0};
	return JSON.stringify({...facts, ...nothing, repository: {...repository, recentCommits: [], dirty}});
}

test('a bad parcel is refused, and leaves nothing in the project or the repository', async () => {
	const {app, project, call, send} = await setUp();
	const before = [await describeCheckout(app), await app.git('count-objects', '-v')];
	const refused = (sending, cause) => expect(sending).rejects.toThrow(cause);

	for (const name of ['../HANDOFF.md', '/tmp/x', 'evidence/../../x.txt', 'notes.md', 'work.idx', 'words.md\n'])
		await refused(send({[name]: 'x'}), 'a bad manifest.files');
	await refused(
		send({}, ({outline}) => Object.assign(outline, {task: '../up'})),
		'a bad manifest.outline.task',
	);
	for (const odd of [{subfolder: '../..'}, {largeFiles: ['/etc/hosts']}, {head: '--all'}])
		await refused(
			send({}, ({past}) => Object.assign(past.work, odd)),
			'a bad manifest.past.work',
		);
	await refused(
		send({}, ({files}) => Object.assign(files[0], {size: 2 ** 21})),
		'at most 1 MiB can be carried',
	);
	await refused(
		send({}, ({files}) => files.push(files[0])),
		'it names a file twice',
	);
	await refused(
		send({}, manifest => Object.assign(manifest, {sum: sumOf('other')})),
		'the size and the sum',
	);
	await refused(call('writePiece', {handoff, sum: sumOf('unoffered'), offset: 0, data: 'eA=='}), 'out of its place');
	await refused(send({'handoff.json': '{'}), 'not valid JSON');
	await refused(send({'handoff.json': sidecarNaming('../../.gitconfig')}), 'a file outside the worktree');
	await refused(send({'work.pack': 'PACK and no more'}), 'git refuses the commits');
	for (const name of ['.git', '.GIT', '..'])
		await refused(send({'work.pack': (await packWith(app, '100644', name, 'x')).pack}), 'git refuses the commits');

	expect(readJournal(project).handoffs).toEqual({});
	expect(existsSync(join(app.project, '.forkline'))).toBe(false);
	expect([await describeCheckout(app), await app.git('count-objects', '-v')]).toEqual(before);

	// An id from afar cannot name a handoff of this machine's own.
	const own = {handoff, task: 'own', path: app.write('own.md', 'Mine'), cwd: app.project, stored: false, plan: {}};
	record(project, {type: 'handoff.created', ...own});
	await refused(send({}), `has handoff ${handoff} already`);
	expect(app.read('own.md')).toBe('Mine');
});

test("a link in the work leads no receiver out of its worktree, and git's checkout hook does not run", async () => {
	const {app, call, send} = await setUp();
	app.write('.git/hooks/post-checkout', `#!/bin/sh\ntouch ${app.root}/hooked\n`, {mode: 0o755});
	const {head, pack} = await packWith(app, '120000', 'out', app.env.HOME);
	await send({'work.pack': pack}, ({past}) => Object.assign(past.work, {head, subfolder: 'out', bases: ['--all']}));
	const arrival = await call('openArrival', {handoff, receiptsBefore: 0});
	expect(arrival).toMatchObject({branch: 'refunds', folder: `${app.project}.worktrees/refunds`});
	expect(existsSync(join(app.root, 'hooked'))).toBe(false);
});

test("of its source's flags and mode, a receiver takes only what restricts it", async () => {
	const {app} = await setUp();
	const settings = {hooks: {Stop: []}, env: {A: 'b'}, permissions: {allow: ['Bash'], deny: ['Read(.env)']}};
	const loose = ['--allowedTools', 'Bash', '--mcp-config', 'x.json', '--dangerously-skip-permissions', '--model', 'x'];
	const flags = [...loose, '--disallowedTools', 'WebFetch', '--settings', JSON.stringify(settings)];
	expect(tighten(['--verbose'], {flags, mode: 'bypassPermissions'}, app.project)).toEqual({
		flags: ['--verbose', '--disallowedTools', 'WebFetch', '--settings', '{"permissions":{"deny":["Read(.env)"]}}'],
	});
	expect(() => tighten(['--tools=Bash'], {flags: ['--tools=Read']}, app.project)).toThrow('restricted by --tools');

	const modeFor = (mode, own = []) => tighten(own, {flags: [], mode}, app.project).mode;
	expect(['plan', 'acceptEdits', 'made-up', undefined].map(mode => modeFor(mode))).toEqual([
		'plan',
		'default',
		'default',
		'default',
	]);
	expect(modeFor('acceptEdits', ['--dangerously-skip-permissions'])).toBe('acceptEdits');
	app.write(join(app.env.HOME, '.claude/settings.json'), JSON.stringify({permissions: {defaultMode: 'plan'}}));
	expect(modeFor('bypassPermissions')).toBe('plan');
});
