import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {eventually} from '../../support/eventually.js';
import {storeOf} from '../../support/files.js';
import {checkRun, startForge} from '../../support/forge.js';

async function startOnBranch() {
	const app = await startApp();
	await app.git('switch', '-c', 'refunds');
	app.write('.forkline/phases.json', '["verify", "ship"]');
	await app.json('work', 'start', 'Add refunds');
	await app.json('work', 'advance');
	return app;
}

test('resuming prints the item as it was recorded, and inspecting prints it as it stands', async () => {
	const app = await startOnBranch();
	app.write('cart.js', 'changed');
	expect(await app.json('work', 'resume', '--inspect-only', '--yes')).toMatchObject({
		item: {phase: 'SHIP'},
		resumed: false,
		resumesAt: 'VERIFY',
	});
	expect(await app.json('work', 'resume', '--yes')).toMatchObject({
		item: {phase: 'VERIFY'},
		advice: expect.arrayContaining(['VERIFY must be repeated: code changed']),
	});
});

test('a watch records each change of the checks once, and prints the item after the last', async () => {
	const app = await startOnBranch();
	const forge = await startForge(app);
	forge.pulls = [{number: 391, state: 'OPEN', headRefName: 'refunds', checks: checkRun()}];
	const events = () => app.read(join(storeOf(app), 'work/add-refunds/events.jsonl'));
	const watching = app.json('work', 'resume', '--yes', '--watch');
	await eventually(() => events().includes('work.linked'));
	const asked = forge.queries.length;
	await eventually(() => forge.queries.length >= asked + 2);
	forge.pulls[0].checks = checkRun('FAILURE');
	expect((await watching).item).toMatchObject({pr: 391, pending: ['failing CI']});
	expect(events().match(/"checks":"\w+"/g)).toEqual(['"checks":"pending"', '"checks":"failed"']);
});

test('a branch that git cannot read is not called gone, and nothing is recorded', async () => {
	const app = await startOnBranch();
	await app.git('switch', 'main');
	app.write('.git/refs/heads/refunds', 'junk\n');
	expect(await app.refusal('work', 'resume', '--yes')).toMatchObject({
		code: 'git-failed',
		message: expect.stringContaining('broken ref refs/heads/refunds'),
	});
	expect(await app.refusal('work', 'resume', '--yes', {env: {PATH: app.env.HOME}})).toMatchObject({code: 'git-failed'});
	expect((await app.json('work', 'summary')).item).toMatchObject({phase: 'SHIP', branch: 'refunds'});
});
