// Cuts the link at a seeded moment of a fork between two machines. A retry, or the same fork again, must leave one of everything.
import {randomBytes} from 'node:crypto';
import {existsSync, readdirSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../support/app.js';
import {addEndedSession, addQuickAgent, listFirstLines} from '../support/carry.js';
import {makeCutter} from '../support/cutter.js';
import {addFar} from '../support/far.js';
import {storeOf} from '../support/files.js';
import {scribeMark} from '../support/script.js';
import {isLong, seeded, timeout} from './size.js';

/** Most cuts fork a draft to a configured agent, which is quick. The rest have the real scribe and a real receiver. */
const kinds = isLong
	? [
			{way: 'push', isReal: false, cuts: 40},
			{way: 'pull', isReal: false, cuts: 40},
			{way: 'push', isReal: true, cuts: 10},
			{way: 'pull', isReal: true, cuts: 10},
		]
	: [{way: seeded(1)[0] < 0.5 ? 'push' : 'pull', isReal: false, cuts: 2}];

async function setUp({way, isReal}) {
	const near = await startApp({host: 'tmux'});
	const cutter = makeCutter(near);
	const far = await addFar(near, 'box', {through: cutter.through});
	const [source, destination] = way === 'push' ? [near, far] : [far, near];
	const listQuickLines = addQuickAgent(destination);
	await addEndedSession(source, 'cart');
	await source.commit('round.txt', 'none');
	const route = way === 'push' ? ['cart', '--machine', 'box'] : ['box:cart', '--machine', 'here'];
	const flags = [...route, '--with-changes', '--wait', ...(isReal ? [] : ['--no-model', '--agent', 'quick'])];
	const countFirstLines = () => (isReal ? listFirstLines(destination) : listQuickLines()).length;
	return {near, cutter, source, destination, flags, isReal, countFirstLines, tasks: []};
}

/** Each round has a commit and a file that the other machine has never seen. Returns the round's command. */
async function beginRound({source, flags, tasks}) {
	const task = `round-${tasks.length}`;
	tasks.push(task);
	source.write('round.txt', task);
	await source.git('commit', '--amend', '--all', '-m', task);
	source.write('notes.txt', randomBytes(1500).toString('hex'));
	return ['fork', ...flags, '--task', task];
}

async function expectOneOfEverything({source, destination, tasks, isReal, countFirstLines}, {session}) {
	const [sent, arrived] = await Promise.all([source.handoffs(), destination.handoffs()]);
	for (const handoffs of [sent, arrived])
		expect(handoffs.map(({task, state, failure}) => [task, state, failure])).toEqual(
			tasks.map(task => [task, 'consumed', null]),
		);
	expect(arrived.at(-1).receivers).toEqual([session.id]);
	expect(sent.at(-1)).toMatchObject({id: arrived.at(-1).id, sentTo: {session: session.id}});
	expect(Object.keys(sent.at(-1).receipts)).toEqual([session.id]);
	expect(destination.read(arrived.at(-1).path)).toBe(source.read(sent.at(-1).path));
	expect(countFirstLines()).toBe(tasks.length);
	if (isReal) expect(source.model.requests.filter(({last}) => last.includes(scribeMark))).toHaveLength(tasks.length);

	const branches = await destination.git('branch', '--format=%(refname:short)');
	expect(branches.split('\n')).toEqual(['main', ...tasks].sort());
	expect(readdirSync(`${destination.project}.worktrees`).sort()).toEqual(tasks.toSorted());
	for (const name of ['round.txt', 'notes.txt'])
		expect(destination.read(join(session.cwd, name))).toBe(source.read(name));
	for (const world of [source, destination]) expect(readdirSync(join(storeOf(world), 'staging'))).toEqual([]);
	if (isReal) await destination.json('stop', session.id);
}

/** What the trip was doing when it was cut. With no id, the command had made nothing yet. */
function findStage(near, id) {
	const path = join(storeOf(near), 'trips', `${id}.json`);
	if (!id || !existsSync(path)) return 'surveying';
	return JSON.parse(near.read(path)).step?.split(' ')[0] ?? 'reporting';
}

/** Returns the stage that was cut; nothing if the fork needed fewer bytes than the cut allowed. */
async function cutOnce(stage, direction, bytes, recovery) {
	const {near, cutter} = stage;
	const command = await beginRound(stage);
	cutter.cutAfter(direction, bytes, {staysDown: true});
	let result = JSON.parse((await near.forkline(['--json', ...command])).stdout);
	let cutAt = cutter.hasCut() ? 'closing' : undefined;
	if (result.error) {
		expect(result.error).toMatchObject({code: 'unreachable'});
		const id = /forkline retry (\w+)/.exec(result.error.hint)?.[1];
		cutAt = findStage(near, id);
		cutter.reset();
		result = await near.json(...(id && recovery === 'retry' ? ['retry', id, '--wait'] : command));
	}
	if (cutter.hasCut()) cutter.reset();
	await expectOneOfEverything(stage, result);
	return cutAt;
}

test.each(kinds)(
	'$cuts cuts of a $way (real agents: $isReal) lose nothing and double nothing',
	async kind => {
		const stage = await setUp(kind);
		const command = await beginRound(stage);
		stage.cutter.reset();
		const whole = await stage.near.json(...command);
		const bytes = stage.cutter.passed();
		await expectOneOfEverything(stage, whole);

		// Each direction's bytes are divided evenly among its cuts, and the seed says where in its part each falls.
		const stages = {};
		const perDirection = kind.cuts / 2;
		for (const [index, jitter] of seeded(kind.cuts).entries()) {
			const direction = index % 2 === 0 ? 'out' : 'back';
			const recovery = index % 4 === 0 || index % 4 === 3 ? 'retry' : 'fork';
			let share = 1 - (Math.floor(index / 2) + jitter) / perDirection;
			let cutAt;
			for (; !cutAt; share *= 0.9)
				cutAt = await cutOnce(stage, direction, Math.floor(share * bytes[direction]), recovery);
			stages[cutAt] = (stages[cutAt] ?? 0) + 1;
		}
		if (!isLong) return;
		console.log(`${kind.way}, real agents: ${kind.isReal}, cuts by stage: ${JSON.stringify(stages)}`);
		expect(Object.keys(stages).length).toBeGreaterThanOrEqual(kind.isReal ? 3 : 6);
	},
	timeout,
);
