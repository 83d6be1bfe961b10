import {setTimeout} from 'node:timers/promises';
import {expect, test} from 'vitest';
import {startApp} from '../support/app.js';
import {eventually} from '../support/eventually.js';
import {arrivals, firstLineMark} from '../support/script.js';
import {isLong, seeded, timeout} from './size.js';

/** Watches this world's own Forkline processes of one kind, and kills the first at a chosen moment of its life. */
async function killOne(app, kind, delay, isOver) {
	while (!isOver()) {
		const {stdout} = await app.run('ps', ['-A', '-ww', '-o', 'pid=', '-o', 'args=']);
		const line = stdout.split('\n').find(row => row.includes(`${app.root}/`) && row.includes(kind));
		if (!line) continue;
		await setTimeout(delay);
		return (await app.run('kill', ['-9', String(Number.parseInt(line, 10))], {reject: false})).exitCode === 0;
	}
	return false;
}

/** Runs a command, and kills it or a process that it leads to. Gives its object if it was acknowledged. */
async function underFire(app, args, victim, delay) {
	let over = false;
	const command = app.forkline(['--json', ...args]);
	const killing =
		victim === 'command'
			? setTimeout(delay).then(() => command.kill('SIGKILL'))
			: killOne(app, victim, delay, () => over);
	const {exitCode, stdout, signal} = await command;
	over = true;
	const hit = (await killing) && (victim !== 'command' || signal === 'SIGKILL');
	return {hit, reply: exitCode === 0 ? JSON.parse(stdout) : undefined};
}

const operations = {
	async fork(app, name, fire) {
		const {reply} = await fire(['fork', 'source', '--task', name, '--wait', '--timeout', '5']);
		const handoff = (await app.handoffs()).find(({task}) => task === name);
		if (reply) expect(handoff.state).toBe('consumed');
		if (!handoff) return;
		await eventually(
			async () => (await app.json('retry', handoff.id, '--wait', '--timeout', '15')).handoff.state === 'consumed',
			undefined,
			90_000,
		);
		const {receivers} = await app.handoff(handoff.id, 'consumed');
		await app.model.received(request => request.last.includes(handoff.path) && request.last.includes(firstLineMark));
		await app.json('stop', receivers[0]);
		const firstLines = app.model.requests.filter(({last}) => last.includes(`${firstLineMark} ${handoff.path}`));
		expect([receivers.length, firstLines.length]).toEqual([1, 1]);
	},

	async send(app, name, fire) {
		const {reply} = await fire(['send', 'source', name, '--wait', '--timeout', '2']);
		await app.json('send', 'source', `after ${name}`, '--wait', '--timeout', '60');
		const seen = arrivals(await app.model.received(`after ${name}`)).filter(text => text === name);
		const stored = (await app.messages()).filter(({text}) => text === name).map(({state}) => state);
		expect(stored).toEqual(reply || seen.length > 0 ? ['delivered'] : []);
		expect(seen).toHaveLength(stored.length);
	},

	async archive(app, name, fire) {
		const {handoff} = await app.json('handoff', 'write', '--task', name, 'Keep this.');
		const {reply} = await fire(['archive', '--force', name]);
		if (reply) expect((await app.handoff(handoff.id, 'ready')).archived).toBe(true);
		expect((await app.json('archive', '--force', name)).handoffs).toMatchObject([{archived: true}]);
		expect(app.read(handoff.path)).toContain('Keep this.');
	},
};

/** What is killed in what, and within how many milliseconds. */
const targets = [
	['fork', 'command', 350],
	['fork', 'cli.js worker', 1500],
	['fork', 'hook.cjs report', 60],
	['send', 'command', 300],
	['send', 'hook.cjs courier', 60],
	['send', 'hook.cjs report', 30],
	['archive', 'command', 90],
];

test('kill -9 of any Forkline process loses nothing acknowledged, doubles nothing, and leaves a way on', {
	timeout,
}, async () => {
	const app = await startApp({host: 'tmux'});
	await app.start('source');
	const wanted = isLong ? 200 : targets.length;
	const hits = targets.map(() => 0);
	const total = () => hits.reduce((sum, count) => sum + count);
	for (const [round, chance] of seeded(wanted * 5).entries()) {
		if (total() >= wanted) break;
		const index = round % targets.length;
		const [operation, victim, span] = targets[index];
		await operations[operation](app, `round-${round}-x`, async args => {
			const result = await underFire(app, args, victim, chance * span);
			hits[index] += Number(result.hit);
			return result;
		});
	}
	console.log(targets.map(([operation, victim], index) => `${operation}, ${victim}: ${hits[index]} kills`).join('\n'));
	expect(total()).toBe(wanted);
	expect((await app.json('doctor')).ok).toBe(true);
});
