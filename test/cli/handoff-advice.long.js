import {expect, test} from 'vitest';
import {startApp} from '../support/app.js';
import {callIn, firstLineMark, forklineTool, sampleDocument} from '../support/script.js';
import {plantedToken} from '../support/transcripts.js';

const weak = `## OBJECTIVE
### Acceptance criteria
- [x] Totals pass their tests
- [ ] Refunds work
## CURRENT STATE
- All 12 tests pass.
- Verified: \`npm test\` passes
- The cart passes the id on, and the tests should pass soon.
## REFERENCES
- \`tax.ts:3\`, \`tax.ts:9\` and \`gone.ts\`, since commit abc1234 and commit HASH
## IMMEDIATE NEXT STEP
1. Run \`./scripts/known.sh\` — DONE
2. Run \`bash scripts/seed.sh\`
## VERIFICATION
None.
`;

test('the writer, and the receiver by each route, are told of weak points, the criterion and stale checks', async () => {
	const app = await startApp();
	app.write('src/tax.ts', '1\n2\n3\n');
	app.write('scripts/known.sh', 'true');
	app.write('scripts/seed.sh', 'true');
	app.write('README.md', 'Run `scripts/known.sh`, and never `scripts/reseed.sh`.');
	const head = await app.git('rev-parse', 'HEAD');
	const run = {command: 'npm test', at: new Date().toISOString(), exitCode: 0, output: 'ok', head};
	const evidence = app.write(`${app.root}/runs.json`, JSON.stringify([run]));
	const flags = ['--evidence', evidence, '--notes', 'Never `git push --force`, see `nowhere/x.js:1`.'];
	const {handoff, findings} = await app.json('handoff', 'write', weak.replace('HASH', head), ...flags);
	const messages = findings.map(({message}) => message);
	expect(findings.map(({rule, message}) => `${rule}: ${message}`)).toEqual([
		expect.stringMatching(/^unlabelled-claim/),
		'dead-reference: tax.ts has no line 9; it ends at 3',
		'dead-reference: gone.ts does not exist',
		'dead-reference: commit abc1234 is not in this repository',
		expect.stringMatching(/^unknown-script: a step runs scripts\/seed.sh/),
		expect.stringMatching(/^empty-verification/),
	]);
	const checked = await app.json('handoff', 'check');
	expect(checked.findings.filter(({rule}) => rule !== 'missing-section')).toEqual(findings);

	app.write('cart.js', 'edited after the check\n');
	app.write(handoff.path, app.read(handoff.path).replace('Refunds work', `Refunds work with ${plantedToken}`));
	const {stdout: pickup} = await app.forkline(['handoff', 'pickup']);
	expect(pickup).toMatch(/From the user:[\s\S]*Never `git push[\s\S]*Context:[\s\S]*next:\n {2}Run `bash/);
	await app.json('open', handoff.id, '--name', 'receiver', '--wait');
	const {last: notice} = await app.model.received(firstLineMark);
	await app.session('receiver', 'idle');
	const note = await callIn(app, 'receiver', forklineTool('handover_get', {task: 'main'}));
	for (const told of [pickup, notice, note.slice(0, note.indexOf('Revision 1'))]) {
		for (const part of [...messages, 'answer its VERIFICATION questions', 'recall tool']) expect(told).toContain(part);
		expect(told).toMatch(/unmet criterion: "?Refunds work with \[redacted token\]/);
		expect(told).toMatch(/npm test[`"], since/);
		expect(told).not.toMatch(/Line \d+ uses the network/);
	}

	const put = await callIn(app, 'receiver', forklineTool('handover_put', {text: 'The build is green. See `a/b.js`.'}));
	expect(put).toMatch(/dead-reference[\s\S]*empty-verification[\s\S]*unlabelled-claim/);
	const {conversation} = await app.json('handoff', 'status');
	expect(conversation).toMatch(/conversation\.md$/);
	expect(await callIn(app, 'receiver', forklineTool('handover_get'))).toContain(`written from is at ${conversation}`);
});

test('each handoff is listed with its verdict, and none is chosen for a branch that has none', async () => {
	const app = await startApp();
	expect((await app.json('handoff', 'write', `${sampleDocument}\nInferred: it is small.`)).findings).toEqual([]);
	await app.git('switch', '-c', 'side');
	expect((await app.json('handoff', 'status')).verdict).toBe('conflict');
	await app.json('handoff', 'write', sampleDocument);
	expect((await app.json('handoffs', '--verdicts')).handoffs).toMatchObject([
		{task: 'main', state: 'ready', verdict: 'conflict', branch: 'main', labels: {Inferred: 1}},
		{task: 'side', verdict: 'fresh', branch: 'side', writtenAt: expect.any(Number)},
	]);
	const {stdout} = await app.forkline(['handoffs', '--verdicts']);
	expect(stdout).toMatch(/conflict +written .* main +0 Verified, 0 Reported, 1 Inferred/);
	await app.git('switch', '-c', 'third');
	const {verdict, reasons} = await app.json('handoff', 'status');
	expect([verdict, reasons[0], reasons.length]).toEqual(['ambiguous', 'no handoff is for this branch', 3]);

	await app.json('work', 'start', 'refunds');
	expect((await app.forkline(['work', 'advance'])).stderr).toContain('INTAKE is recorded as finished with no evidence');
	expect((await app.json('work', 'advance', '--evidence', 'docs/plan.md')).warnings).toEqual([]);
});
