import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../support/app.js';
import {storeOf} from '../support/files.js';

const phases = ['INTAKE', 'PLAN', 'IMPLEMENT', 'VERIFY', 'REVIEW', 'PR', 'PR_REVIEW'];

test('a work item whose session is killed in each phase resumes there', async () => {
	const app = await startApp();
	await app.git('switch', '-c', 'feature/refunds');
	for (const [index, phase] of phases.entries()) {
		const steps = [
			"forkline work start 'Add refunds'",
			...(index > 0 ? ['forkline work resume --yes', `forkline work advance --pending 'half of ${phase}'`] : []),
		];
		app.model.on(
			`Work in ${phase}.`,
			{tool: 'Bash', input: {command: steps.join(' && ')}},
			() => new Promise(() => undefined),
		);
		const {session} = await app.json(
			'new',
			'--permission-mode=manual',
			'--claude-arg=--allowedTools=Bash',
			`Work in ${phase}.`,
		);
		await app.model.received(request => request.result?.includes(`Phase: ${phase} `));
		process.kill(session.pid, 'SIGKILL');
		expect(await app.json('work', 'resume', '--yes')).toMatchObject({
			resumesAt: phase,
			stale: [],
			item: {pending: index > 0 ? [`half of ${phase}`] : []},
		});
	}
	expect(await app.json('work', 'start', ' add  REFUNDS.')).toMatchObject({resumed: true, item: {id: 'add-refunds'}});
	expect(JSON.parse(app.read(join(storeOf(app), 'work/add-refunds/state.json')))).toMatchObject({
		v: 1,
		phase: 'PR_REVIEW',
	});
	await (await app.screen()).sees('Work item  add-refunds · PR_REVIEW');
});
