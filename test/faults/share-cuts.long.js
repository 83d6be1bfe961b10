import {join} from 'node:path';
import fc from 'fast-check';
import {expect, test} from 'vitest';
import {sampleDocument} from '../support/script.js';
import {startTeam} from '../support/team.js';

test('fifty seeded cuts of sharing, taking and unsharing lose and double nothing', async () => {
	const {ada, server, listRefs, join: joinTeam} = await startTeam();
	const bob = await joinTeam('Bob');
	const plans = fc.sample(
		fc.record({
			after: fc.nat(8),
			side: fc.constantFrom('inRequest', 'inAnswer'),
			share: fc.nat(99),
			staysDown: fc.boolean(),
		}),
		{numRuns: 1000, unbiased: true},
	);
	let cuts = 0;

	/** Runs a command under one cut after another. It gets further each time, and at last through. */
	async function runUnderCuts(app, ...args) {
		for (let tries = 0; ; tries++) {
			const {after, side, share, staysDown} = plans.pop();
			let [requests, isCut] = [0, false];
			server.cut = ({method, url}) => {
				if (isCut) return staysDown ? {inRequest: 0} : undefined;
				// Every other try cuts the push itself.
				isCut =
					tries < 3 && (tries % 2 === 0 ? method === 'POST' && url.includes('receive-pack') : requests++ === after);
				cuts += Number(isCut);
				return isCut ? {[side]: share / 100} : undefined;
			};
			const {exitCode, stdout} = await app.forkline(['--json', ...args]);
			server.cut = () => undefined;
			const {error, share: outcome} = JSON.parse(stdout);
			if (exitCode === 0 && outcome?.receiptSent !== false) return;
			if (error) expect([isCut, error.code], stdout).toEqual([true, 'unreachable']);
			const kinds = (await listRefs()).map(ref => ref.split('/')[2]);
			expect(kinds.includes('cards')).toBe(kinds.includes('handoffs'));
		}
	}

	for (let round = 0; cuts < 50; round++) {
		const task = `task-${round}`;
		ada.write('work.js', `export const round = ${round};\n`);
		const {id} = (await ada.json('handoff', 'write', `--task=${task}`, sampleDocument)).handoff;
		await runUnderCuts(ada, 'share', task, '--remote=origin', '--with-changes', '--yes');
		await runUnderCuts(bob, 'open', task, '--remote=origin', '--yes', '--wait');
		expect((await ada.json('handoffs', '--remote=origin', '--all')).handoffs).toMatchObject([
			{id, takenBy: [{name: 'Bob'}]},
		]);
		const [sessions, handoffs] = [await bob.sessions(), await bob.handoffs()];
		expect([sessions.length, handoffs.length, (await bob.git('branch')).split('\n').length]).toEqual([
			round + 1,
			round + 1,
			round + 2,
		]);
		expect(bob.read(join(sessions.at(-1).cwd, 'work.js'))).toBe(ada.read('work.js'));
		await bob.json('stop', task);
		await runUnderCuts(ada, 'unshare', task);
		expect([await listRefs(), (await ada.handoffs()).at(-1).shared]).toEqual([[], null]);
	}
	await Promise.all([ada, bob].map(app => app.git('fsck', '--no-dangling')));
});
