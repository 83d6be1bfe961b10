// A start or a fork on another machine whose link is cut, or one of whose processes is killed.
import {existsSync, readdirSync, rmSync, statSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../support/app.js';
import {addEndedSession, addQuickAgent, describeChanges} from '../support/carry.js';
import {makeCutter} from '../support/cutter.js';
import {eventually} from '../support/eventually.js';
import {addFar} from '../support/far.js';
import {findProcesses, look} from '../support/far-screen.js';
import {storeOf} from '../support/files.js';
import {sampleDocument, scribeMark} from '../support/script.js';

async function startPair() {
	const near = await startApp({host: 'tmux'});
	const cutter = makeCutter(near);
	const far = await addFar(near, 'box', {through: cutter.through});
	return {near, far, cutter, listLines: addQuickAgent(far)};
}

/** Makes each worktree's set-up wait. Its `reached` resolves once one does, and `open` lets all go on. */
async function holdSetUp(far) {
	const [mark, gate] = [join(far.root, 'mark'), join(far.root, 'gate')];
	const script = `echo $PPID > ${mark}.new; mv ${mark}.new ${mark}; until [ -e ${gate} ]; do sleep 0.1; done; touch ready`;
	await far.json('config', 'set', 'worktreeSetup', JSON.stringify({[far.project]: ['sh', '-c', script]}));
	return {
		/** Gives the pid of the Forkline that runs the set-up. */
		reached: () => eventually(() => Number(far.read(mark))),
		open: () => far.write(gate, ''),
		close: () => [mark, gate].map(path => rmSync(path, {force: true})),
	};
}

test('a `new` that had no answer starts no second session when it is run again', async () => {
	const {near, far, cutter, listLines} = await startPair();
	const setUp = await holdSetUp(far);
	const start = name => ['new', '--machine=box', '--agent=quick', `--worktree=${name}`, name];
	async function cut(name) {
		setUp.close();
		const refusing = near.refusal(...start(name));
		await setUp.reached();
		cutter.takeDown();
		expect(await refusing).toMatchObject({code: 'unreachable', hint: expect.stringContaining('no second session')});
		expect(await near.refusal(...start(name))).toMatchObject({code: 'unreachable'});
		cutter.reset();
	}

	await cut('one');
	setUp.open();
	const {id} = await far.session('one');
	const again = await near.forkline(start('one'));
	expect(again).toMatchObject({stdout: `Started box:one (${id})`, stderr: expect.stringContaining('answer was lost')});
	expect((await near.json(...start('one'))).session.name).toBe('one-2');

	// The first try is still at work when the second comes.
	await cut('two');
	const locks = join(storeOf(far), 'locks');
	const second = near.json(...start('two'));
	// Each try to take the lock puts a ticket in its folder.
	const [lock] = readdirSync(locks).filter(name => name.startsWith('carry-') && readdirSync(join(locks, name)).length);
	const changedAt = statSync(join(locks, lock)).mtimeMs;
	await eventually(() => statSync(join(locks, lock)).mtimeMs !== changedAt);
	setUp.open();
	expect((await second).session.name).toBe('two');

	await cut('three');
	setUp.open();
	await eventually(() => listLines().includes('three'));
	await far.json('stop', 'three');
	expect(await near.refusal(...start('three'))).toMatchObject({
		code: 'started-before',
		hint: expect.stringContaining('forkline resume box:'),
	});

	setUp.close();
	const killed = near.forkline(start('four'));
	await setUp.reached();
	killed.kill('SIGKILL');
	await killed;
	setUp.open();
	expect((await near.json(...start('four'))).session.name).toBe('four');
	await eventually(() => listLines().includes('four'));
	expect(listLines()).toEqual(['one', 'one', 'two', 'three', 'four']);

	const screen = await near.screen({columns: 120, rows: 36});
	await screen.sees('box:four');
	await screen.loses('Connecting');
	setUp.close();
	await screen.type('nfive\t\t\tfive\t\t ');
	await screen.sees('‹ box ›');
	await screen.type('\r');
	await setUp.reached();
	cutter.takeDown();
	await screen.sees('the link to box');
	await screen.loses('Waiting for box');
	setUp.open();
	await far.session('five', 'idle');
	cutter.reset();
	await screen.sees('box:five');
	await look(screen);
	await screen.type('\r');
	await screen.sees('Started box:five');
	expect((await far.sessions()).filter(({name}) => name.startsWith('five'))).toHaveLength(1);
});

test('a retry opens a kept fork whose worktree is still being set up', async () => {
	const {near, far, listLines} = await startPair();
	const setUp = await holdSetUp(far);
	await addEndedSession(near, 'cart');
	const {handoff} = await near.json('fork', 'cart', '--machine=box', '--agent=quick', '--no-open');
	await setUp.reached();
	const retrying = near.json('retry', handoff.id, '--wait', '--timeout=120');
	await eventually(() => JSON.parse(near.read(join(storeOf(near), 'trips', `${handoff.id}.json`))).open);
	setUp.open();
	expect((await retrying).handoff.state).toBe('consumed');
	expect(listLines()).toHaveLength(1);
});

test('a fork goes on after its worker or the far Forkline has been killed', async () => {
	const {near, far, listLines} = await startPair();
	const setUp = await holdSetUp(far);
	await addEndedSession(near, 'cart');
	await near.commit('.gitignore', 'ready\n');
	near.write('notes.txt', 'Not committed.\n');
	const tasks = [];
	async function fork(task, ...flags) {
		tasks.push(task);
		const forking = ['fork', 'cart', '--machine=box', '--agent=quick', '--with-changes', `--task=${task}`, ...flags];
		return (await near.json(...forking)).handoff;
	}
	const killWorker = ({id}) => process.kill(findProcesses(near, `"job":"carry","handoff":"${id}"`)[0].pid, 'SIGKILL');
	async function expectRetryToFinish({id, task}) {
		await near.handoff(id, ({failure}) => /was ended|was lost/.test(failure));
		setUp.open();
		const {handoff, session} = await near.json('retry', task, '--wait');
		expect(handoff).toMatchObject({state: 'consumed', failure: null});
		expect(await describeChanges(far, session.cwd)).toEqual(await describeChanges(near));
		expect(existsSync(join(session.cwd, 'ready')), 'the set-up has run').toBe(true);
		expect(listLines()).toHaveLength(tasks.length);
		expect(readdirSync(`${far.project}.worktrees`).sort()).toEqual(tasks.toSorted());
		expect((await far.git('branch')).split('\n')).toHaveLength(tasks.length + 1);
		setUp.close();
	}

	const finishWriting = near.model.hold(scribeMark);
	const writing = await fork('writing');
	await near.model.received(scribeMark);
	killWorker(writing);
	finishWriting({text: sampleDocument});
	await expectRetryToFinish(writing);

	const placing = await fork('placing');
	await setUp.reached();
	killWorker(placing);
	await expectRetryToFinish(placing);

	const serving = await fork('serving');
	process.kill(await setUp.reached(), 'SIGKILL');
	await expectRetryToFinish(serving);
	for (const world of [near, far]) expect((await world.forkline(['doctor'])).exitCode).toBe(0);
});
