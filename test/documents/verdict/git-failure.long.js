import {readFileSync, writeFileSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';

/** Spoils one of git's own files, and returns the way to mend it. */
function spoil(app, name) {
	const path = join(app.project, '.git', name);
	const content = readFileSync(path);
	writeFileSync(path, '[ this is not what git wrote here, and it is long enough to be read');
	return () => writeFileSync(path, content);
}

function writeWithCheck(app, head) {
	const run = {command: 'npm test', at: new Date().toISOString(), exitCode: 0, output: 'ok', head};
	const evidence = app.write(join(app.root, 'evidence.json'), JSON.stringify(run));
	return app.json('handoff', 'write', 'Verified: `npm test` passes', '--evidence', evidence);
}

test('a document is written although git fails, says why, and is never fresh', async () => {
	const app = await startApp();
	const mend = spoil(app, 'index');
	const {handoff} = await writeWithCheck(app);
	const document = app.read(handoff.path);
	expect(document).toMatch(/- Folder: .*git could not be asked about it \(.*index/);
	expect(document).toMatch(/recheck: git could not be asked what changed after it/);
	expect(JSON.parse(app.read(join(dirname(handoff.path), 'handoff.json')))).toMatchObject({
		repository: null,
		gitFailure: expect.stringContaining('index'),
	});
	expect((await app.json('handoff', 'draft')).document).toContain('git could not be asked which files changed');

	mend();
	expect(await app.json('handoff', 'status')).toMatchObject({
		verdict: 'stale',
		reasons: [expect.stringMatching(/git could not be asked when it was written \(.*index/)],
	});
});

test('while git fails, a good document is neither fresh nor trusted, and its checks are in doubt', async () => {
	const app = await startApp();
	await writeWithCheck(app, app.read(join(app.project, '.git/refs/heads/main')).trim());
	const mend = spoil(app, 'index');
	expect(await app.json('handoff', 'status')).toMatchObject({
		verdict: 'untrusted',
		reasons: [
			expect.stringMatching(/git could not be asked whether it is committed \(.*index/),
			expect.stringMatching(/git could not be asked what has changed \(.*index/),
		],
		currentBranch: 'main',
		staleChecks: [{command: 'npm test', reason: expect.stringContaining('git could not be asked')}],
	});

	mend();
	expect(await app.json('handoff', 'status')).toMatchObject({verdict: 'fresh', reasons: [], staleChecks: []});
});

test('a commit that git could not be asked about is not called dead', async () => {
	const app = await startApp();
	const mend = spoil(app, 'config');
	await app.json('handoff', 'write', 'See commit abc1234.');
	const checkReferences = async () =>
		(await app.json('handoff', 'check')).findings.filter(({rule}) => rule.endsWith('-reference'));
	expect(await checkReferences()).toMatchObject([
		{rule: 'unchecked-reference', message: expect.stringMatching(/commit abc1234 \(.*config/)},
	]);

	mend();
	expect(await checkReferences()).toMatchObject([{rule: 'dead-reference'}]);
});
