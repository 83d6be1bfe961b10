import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../support/app.js';
import {eventually} from '../support/eventually.js';
import {filesUnder} from '../support/files.js';
import {checkRun, startForge} from '../support/forge.js';

const phases = ['INTAKE', 'PLAN', 'IMPLEMENT', 'VERIFY', 'REVIEW', 'PR', 'PR_REVIEW'];

async function workingUntil(phase) {
	const app = await startApp();
	await app.json('work', 'start', '#4821 Add refunds');
	await app.git('switch', '-c', 'feature/refunds');
	app.write('refund.js', 'one\n');
	for (const each of phases.slice(0, phases.indexOf(phase)))
		await app.json('work', 'advance', each, '--evidence', `${each} is done`);
	return app;
}

test('a finished phase is repeated only if its evidence is stale, and the cause is named', async () => {
	const app = await workingUntil('PR');
	const changed = async options =>
		(await app.json('work', 'resume', '--inspect-only', options ?? {})).stale.find(({phase}) => phase === 'VERIFY')
			?.changed;
	await app.commit('refund.js', 'one\n');
	expect(await changed()).toBeUndefined();
	expect(await changed({env: {DATABASE_URL: 'postgres://localhost/other'}})).toEqual(['environment']);
	for (const [file, aspect] of [
		['refund.js', 'code'],
		['package-lock.json', 'dependencies'],
		['tsconfig.json', 'config'],
	]) {
		app.write(file, 'changed');
		expect(await changed()).toEqual([aspect]);
		await app.git('stash', '--include-untracked');
	}
	await app.git('branch', '--force', 'main', 'HEAD');
	const everything = () => filesUnder(app.state).map(path => [path, app.read(path)]);
	const before = everything();
	expect(await changed()).toEqual(['base branch']);
	expect((await app.json('work', 'resume')).resumed).toBe(false);
	expect(everything()).toEqual(before);

	const terminal = await app.terminal([process.execPath, app.cli, 'work', 'resume']);
	await terminal.sees('VERIFY must be repeated: base branch changed', 'Resume it?');
	await terminal.type('y\r');
	await terminal.sees('Resumed at VERIFY');
	expect(await app.refusal('work', 'advance', 'pr')).toMatchObject({code: 'wrong-phase'});
	expect((await app.json('work', 'advance', 'implement')).item.phase).toBe('VERIFY');
});

test('a branch that is gone means replanning, said aloud and only when agreed', async () => {
	const app = await workingUntil('VERIFY');
	await app.git('switch', 'main');
	await app.git('branch', '-D', 'feature/refunds');
	expect((await app.forkline(['work', 'resume'])).stdout).toMatch(/going back to PLAN[\s\S]*feature\/refunds is gone/);
	expect((await app.json('work', 'start', '4821')).item.phase).toBe('VERIFY');
	await app.json('work', 'resume', '--yes');
	expect((await app.json('work', 'summary')).item).toMatchObject({phase: 'PLAN', branch: null});
});

test('a project may define its own phases', async () => {
	const app = await startApp();
	app.write('.forkline/phases.json', '\ufeff["sketch", {"name": "try out", "staleOn": ["Code"]}]\r\n');
	expect((await app.json('work', 'start', 'Tidy')).item.phases.map(({name}) => name)).toEqual(['SKETCH', 'TRY_OUT']);
	app.write('.forkline/phases.json', '["a", "A"]');
	expect(await app.refusal('work', 'start', 'Other')).toMatchObject({code: 'bad-phases'});
});

test('through real gh, an existing pull request is found, watched and recorded, and nothing is written', async () => {
	const app = await workingUntil('PR_REVIEW');
	const forge = await startForge(app);
	forge.pulls = [
		{number: 12, state: 'CLOSED', headRefName: 'feature/refunds', checks: []},
		{number: 391, state: 'OPEN', headRefName: 'feature/refunds', checks: checkRun()},
	];
	expect((await app.json('work', 'resume', '--yes')).advice.join()).toContain('open no other');
	expect((await app.forkline(['work', 'summary'])).stdout).toBe(
		'Work item: 4821 · Phase: PR_REVIEW · Branch: feature/refunds · PR: #391 · Pending: CI',
	);

	const asked = forge.queries.length;
	const watching = app.json('work', 'resume', '--yes', '--watch');
	await eventually(() => forge.queries.length >= asked + 4);
	forge.pulls[1].checks = checkRun('FAILURE');
	expect((await watching).forge.pr).toMatchObject({number: 391, checks: 'failed', failing: ['unit']});

	const {handoff} = await app.json('handoff', 'write', 'Mend the unit check.');
	expect(app.read(handoff.path)).toContain(
		'- Work item: 4821, in phase PR_REVIEW\n- Pull request: #391, open, checks failed: unit\n- Issue: #4821, open',
	);
	await app.json('work', 'advance');
	expect(await app.json('handoff', 'status')).toMatchObject({
		verdict: 'drifted',
		reasons: ['work item 4821 has moved from PR_REVIEW to DONE'],
	});
	expect(forge.queries.filter(query => /\bmutation\b/.test(query))).toEqual([]);
});

test('a gh that is absent, signed out or slow is recorded as unavailable, and blocks nothing', async () => {
	const app = await startApp();
	const forge = await startForge(app);
	const recorded = async env =>
		/Forge: unavailable, since (.*)/.exec(
			app.read((await app.json('handoff', 'write', 'Text.', {env})).handoff.path),
		)?.[1];
	expect(await recorded({PATH: join(app.root, 'bin')})).toBe('gh is not installed');
	expect(await recorded({GH_TOKEN: undefined})).toBe('gh is signed out');
	forge.silent = true;
	expect(await recorded({})).toBe('gh gave no answer within 4 s');
});
