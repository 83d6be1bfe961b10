import {chmodSync, readdirSync, statSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {addEndedSession, addQuickAgent} from '../../support/carry.js';
import {addFar} from '../../support/far.js';

const quickly = ['--machine', 'box', '--no-model', '--agent', 'quick', '--wait'];

async function connect() {
	const near = await startApp({host: 'tmux'});
	await near.commit('config.yml', 'port: 1\n');
	const far = await addFar(near, 'box');
	addQuickAgent(far);
	await addEndedSession(near, 'cart');
	const judge = ({handoff, session}) => far.json('handoff', 'status', handoff.id, {cwd: session.cwd});
	return {near, far, judge};
}

test('a private file is carried with its mode', async () => {
	const {near, far, judge} = await connect();
	const modes = {'key.pem': 0o600, 'deploy.sh': 0o700, 'notes.txt': 0o644, 'vault/token': 0o640, vault: 0o700};
	for (const file of Object.keys(modes).slice(0, -1)) near.write(file, file);
	for (const [file, mode] of Object.entries(modes)) chmodSync(join(near.project, file), mode);
	const packs = join(far.project, '.git/objects/pack');
	const before = readdirSync(packs);
	const fork = await near.json('fork', 'cart', '--with-changes', ...quickly);
	const readMode = (...path) => statSync(join(...path)).mode & 0o777;
	expect(Object.keys(modes).map(file => readMode(fork.session.cwd, file))).toEqual(Object.values(modes));
	expect(readMode(fork.session.cwd)).toBe(readMode(far.project));
	const added = readdirSync(packs).filter(name => !before.includes(name));
	expect(added.map(name => readMode(packs, name))).toEqual([0o400, 0o400]);
	expect(await judge(fork)).toMatchObject({verdict: 'fresh'});
});

test('an edit that git overlooks is carried with its mark, or is said to have stayed', async () => {
	const {near, far, judge} = await connect();
	await near.git('update-index', '--skip-worktree', 'config.yml');
	await near.git('update-index', '--assume-unchanged', 'cart.js');
	for (const file of ['config.yml', 'cart.js']) near.write(file, 'mine\n');
	const without = await near.json('fork', 'cart', '--task', 'without', ...quickly);
	expect(await judge(without)).toMatchObject({verdict: 'drifted', drift: {files: ['cart.js', 'config.yml']}});

	const fork = await near.json('fork', 'cart', '--task', 'with', '--with-changes', ...quickly);
	const {cwd} = fork.session;
	expect(['config.yml', 'cart.js'].map(file => far.read(join(cwd, file)))).toEqual(['mine\n', 'mine\n']);
	expect(await far.git('-C', cwd, 'ls-files', '-v')).toBe('h cart.js\nS config.yml');
	expect(await judge(fork)).toMatchObject({verdict: 'fresh'});
});
