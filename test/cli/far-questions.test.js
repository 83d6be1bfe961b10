import {existsSync} from 'node:fs';
import {expect, test} from 'vitest';
import {startApp} from '../support/app.js';
import {addFar} from '../support/far.js';
import {sampleDocument} from '../support/script.js';

/** Runs a command on a terminal until it asks, and returns a way to answer. */
async function askedBy(near, args, question) {
	const terminal = await near.terminal([process.execPath, near.cli, ...args, '--machine', 'box']);
	await terminal.sees(`On box: ${question} [y/N]`);
	return async (answer, outcome) => {
		await terminal.type(`${answer}\r`);
		return terminal.sees(outcome);
	};
}

test('a far command asks here, and a yes holds only for what was shown', async () => {
	const near = await startApp({host: 'tmux'});
	const far = await addFar(near);
	async function archiveOne(task) {
		const {handoff} = await far.json('handoff', 'write', '--task', task, sampleDocument);
		await far.json('archive', '--force', handoff.id);
	}

	await archiveOne('refunds');
	const answerFirst = await askedBy(near, ['prune'], 'Delete 1 document for good?');
	await archiveOne('taxes');
	await answerFirst('y', 'on box, things have changed since you were asked');

	const answerSecond = await askedBy(near, ['prune'], 'Delete 2 documents for good?');
	await answerSecond('n', 'run `forkline prune --yes --machine box`');
	const {handoffs} = await near.json('handoffs', '--all', '--machine', 'box');
	expect(handoffs).toMatchObject([
		{task: 'refunds', machine: 'box', documentExists: true},
		{task: 'taxes', machine: 'box', documentExists: true},
	]);

	const answerThird = await askedBy(near, ['prune'], 'Delete 2 documents for good?');
	const shown = await answerThird('y', 'Deleted 2 documents.');
	expect(shown.match(/taxes/g)).toHaveLength(1);
	expect(handoffs.filter(({path}) => existsSync(path))).toEqual([]);
});
