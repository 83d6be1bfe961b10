import {mkdirSync, readFileSync, writeFileSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {expect, test, vi} from 'vitest';
import {numberRuns} from '../../../source/documents/checks/known-runs.js';
import {addEvent, startSummary} from '../../../source/documents/conversation/transcript-summary.js';
import {Redactor} from '../../../source/documents/secrets/redact.js';
import {checkDocument} from '../../../source/documents/verdict/check-document.js';
import {compose, gatherFacts} from '../../../source/documents/write/compose.js';
import {scribePrompt} from '../../../source/documents/write/template.js';
import {startApp} from '../../support/app.js';
import {plantedToken} from '../../support/transcripts.js';

// Unbundled source does not lie beside the assets.
vi.mock('../../../source/system/assets.js', async original => ({
	...(await original()),
	readAsset: name => readFileSync(new URL(`../../../assets/${name}`, import.meta.url), 'utf8'),
}));

const ran = (command, output = '', exitCode = 0) => ({
	kind: 'command',
	command,
	output,
	exitCode,
	outcome: exitCode ? 'failed' : 'passed',
	readOutput: () => output,
});

/** A line of work in a real repository. Each `write` is by a new session, which inherits the document before. */
async function startLine() {
	const app = await startApp();
	let earlierDocuments = [];
	let count = 0;
	async function write(events, text, {words, during} = {}) {
		const conversation = startSummary();
		// A file's time comes from a coarser clock, so the session begins a git call before its first change.
		addEvent(conversation, {kind: 'call', at: Date.now()});
		await app.git('status');
		await during?.();
		for (const event of events) addEvent(conversation, {at: Date.now(), ...event, where: {cwd: app.project}}, 1);
		const transcript = {path: join(app.root, `${++count}.jsonl`), agent: 'claude', speaker: 'Claude'};
		const sources = {transcript, conversation, earlierDocuments, words, redactor: new Redactor()};
		const runs = numberRuns(sources);
		const place = {cwd: app.project};
		const {facts} = await gatherFacts({place, sources, runs});
		const made = await compose({root: app.project, place, sources, author: 'scribe', text, runs});
		const path = join(app.root, String(count), 'HANDOFF.md');
		const sidecar = JSON.stringify({...made.sidecar, task: 'shop', generation: count});
		mkdirSync(join(dirname(path), 'evidence'), {recursive: true});
		for (const [name, content] of [...made.outputs, ['HANDOFF.md', made.text], ['handoff.json', sidecar]])
			writeFileSync(join(dirname(path), name), content);
		earlierDocuments = [path];
		const open = made.sidecar.openChecks.map(({command}) => command);
		return {...made, path, open, list: scribePrompt({root: app.project}, {runs, facts})};
	}
	return {app, write};
}

test('a failed check is open until the same check, or a wider one, is green', async () => {
	const failure = '1 failed';
	const cases = [
		[ran('pytest a.py::one -x | tail', failure), ran('uv run python -m pytest -q'), false],
		[ran('pytest a.py -k one', failure, 1), ran('pytest a.py b.py'), false],
		[ran('npx vitest run a.test.js', failure, 1), ran('npm test | tail', 'Test Files  2 passed (2)'), false],
		[ran('pnpm run test -- cart', failure, 1), ran('pnpm test'), false],
		[ran('go test ./cart -run One', failure, 1), ran('go test ./...'), false],
		[ran('sh it.sh', failure, 1), ran('sh it.sh'), false],
		[ran('npm test && git push', '3 passed\nrejected', 1), ran('ls'), false],
		[ran('cd nowhere && make', 'bash: cd: nowhere: No such file or directory', 1), ran('ls'), false],
		[ran('git checkout -- . && git merge x', 'CONFLICT', 1), ran('grep FAIL log', '', 1), false],
		[ran('pytest', failure, 1), ran('pytest a.py'), true],
		[ran('pytest', failure, 1), ran('pytest -k one'), true],
		[ran('pytest', failure, 1), ran('pytest --collect-only'), true],
		[ran('cargo test', failure, 1), ran('cargo build'), true],
		[ran('make test | tail', failure), ran('make test | tail', 'working'), true],
		[ran('cd api && npm test', failure, 1), ran('cd web && npm test'), true],
	];
	const {app} = await startLine();
	for (const [first, second, isOpen] of cases) {
		const conversation = startSummary();
		for (const event of [first, second]) addEvent(conversation, {...event, at: 1000});
		const sources = {conversation, earlierDocuments: [], redactor: new Redactor()};
		const {sidecar} = await compose({root: app.root, place: {cwd: app.root}, sources, author: 'draft'});
		expect(sidecar.openChecks.length, `${first.command}, then ${second.command}`).toBe(Number(isOpen));
	}
});

test('checks, files and citations go along a line, and a claim is Verified until the code changes', async () => {
	const {app, write} = await startLine();
	const claims = [
		'- Verified: 1,204 テストが成功（run 1: passed）',
		'- Verified: `make test` is green',
		'- Verified: lint is clean (run 2: passed)',
	].join('\n');
	const first = await write(
		[
			ran('cd api && make test 2>&1', `API_KEY=${plantedToken} [ok]\n1204 passed`),
			ran('make lint 2>&1 | tail -5', '3 issues:\nERROR task failed'),
		],
		`## CURRENT STATE\n\n${claims}\n\n## OPEN THREADS\n\nNone.\n`,
		{during: () => app.commit('by-shell.js', 'one\n')},
	);
	expect(first.list).toContain('- run 2: `make lint 2>&1 | tail -5`: failed');
	expect(first.text).toMatch(
		/passed） \[Forkline: `cd api && make test 2>&1` passed; output in evidence\/\w+\.txt\]\n/,
	);
	expect(first.text).toMatch(/Reported: lint is clean .*run 2 failed, by its output.*ERROR task failed/);
	expect(first.sidecar.files).toEqual(['by-shell.js']);
	expect(JSON.stringify([first.text, first.sidecar, ...first.outputs])).not.toContain(plantedToken);
	const {findings} = await checkDocument(first.path, app.project);
	expect(findings.filter(({rule}) => rule !== 'missing-section')).toEqual([]);

	const silent = await write([ran('ls')], 'Nothing is repeated.');
	expect(silent.open).toEqual(['make lint 2>&1 | tail -5']);
	for (const part of ['ERROR task failed', '- `by-shell.js`']) expect(silent.text).toContain(part);

	const copied = await write([ran('make lint')], first.text);
	expect(copied.list).toMatch(/- run 1: `cd api && make test.*\n.*\n- run 3: `make lint`: passed/);
	expect([copied.open, copied.sidecar.downgraded]).toEqual([[], []]);
	expect(copied.text.match(/Verified: .*passed; output in evidence/g)).toHaveLength(2);

	app.write('by-shell.js', 'two\n');
	const changed = await write([], claims);
	expect(changed.text).toMatch(/Reported: 1,204 .*followed by edits to by-shell\.js/);
	expect([changed.open, changed.sidecar.checks]).toEqual([[], []]);
});

test('a green run that the same check later contradicts backs no claim', async () => {
	const {write} = await startLine();
	const {text} = await write([ran('npm test'), ran('npm test | tail', '1 failed')], 'Verified: green (run 1: passed)');
	expect(text).toMatch(/Reported: green .*the same check failed later/);
});

test('a scribe is given the checks in order, each with what followed, and the open to-dos', async () => {
	const {app, write} = await startLine();
	const edit = {kind: 'edit', path: join(app.project, 'cart.js'), at: Date.now() + 60_000};
	const todo = {kind: 'todo', id: '1', content: 'Round the tax'};
	const {list} = await write([ran('npm test'), ran('git status'), ran('npm run lint', '2 errors', 1), edit, todo]);
	expect(list).toMatch(/run 1: `npm test`: passed, before edits to `cart.js`\n- run 2: `npm run lint`: failed/);
	expect(list).toContain('- Round the tax');
	expect(list).not.toContain('git status');
});

test('a draft asks for no second run of a command that changes things', async () => {
	const {write} = await startLine();
	const failures = ['git stash && npm test', 'eslint --fix .', 'cargo test'].map(command =>
		ran(command, '1 failed', 1),
	);
	const {text} = await write(failures);
	expect(text.match(/UNKNOWN: .*/g).map(line => line.includes('run it again'))).toEqual([false, false, true]);
});

test("the tenth draft of a busy line is small, and has its summary's next step", async () => {
	const {write} = await startLine();
	const ending =
		'7. Pending Tasks:\n   - Round the tax\n\n8. Current Work:\n   Refunds.\n\n9. Optional Next Step:\n   Wire up refunds.';
	const summary = `Analysis:\n${'a long thought\n'.repeat(1700)}${ending}\n\nPlease continue the conversation from where we left off.`;
	const long = 'folder/'.repeat(20);
	let last;
	for (let session = 0; session < 10; session++) {
		const events = Array.from({length: 60}, (_, index) => [
			ran(`pytest ${long}${session}-${index}.py`, `${'noise\n'.repeat(200)}1 failed`, 1),
			ran(`cat ${long}${index}`),
			{kind: 'edit', path: `${long}${session}-${index}.py`},
			{kind: 'todo', id: String(index), content: `Do ${'this '.repeat(50)}`},
		]).flat();
		const told = [
			{kind: 'summary', text: summary},
			{kind: 'reply', text: 'word '.repeat(900)},
		];
		last = await write([...events, ...told], undefined, {words: 'word '.repeat(4800)});
	}
	expect(Buffer.byteLength(last.text)).toBeLessThan(60_000);
	expect(last.text).toMatch(/\d\. Wire up refunds\. \(From.*\n\d\. Pending: Round the tax \(From/);
	expect(last.text).toContain('more, left out for room');
	expect(last.text).not.toContain('`cat ');
});
