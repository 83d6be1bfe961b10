import {readFileSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {eventually} from '../../support/eventually.js';
import {filesUnder} from '../../support/files.js';
import {callIn, forklineTool} from '../../support/script.js';
import {transcript} from '../../support/transcripts.js';

test("a receiver finds its source's failing run after Claude's transcripts are deleted", async () => {
	const app = await startApp();
	const transcripts = join(app.env.HOME, '.claude/projects');
	app.write('check.js', 'console.log("rounding", "is off by", 3); process.exit(1);\n');
	app.model.on('Check the Straße', {tool: 'Bash', input: {command: 'node check.js'}}, {text: 'It fails.'});
	const flags = ['--permission-mode=manual', '--claude-arg=--allowedTools=Bash'];
	const source = await app.start('checkout', 'Check the Straße totals.', ...flags);
	// The last reply is written a moment after the turn's end.
	await eventually(async () => (await app.json('read', 'checkout')).turns.at(-1).text === 'It fails.');
	const live = await app.json('read', 'checkout');
	expect(live.turns.map(({turn, role}) => `${turn} ${role}`)).toEqual(['1 user', '1 command', '1 assistant']);

	// A conversation that Forkline has never seen is searched too.
	const past = transcript().prompt('An old idea about vouchers.', {cwd: app.project});
	const folder = app.project.replace(/[^A-Za-z0-9]/g, '-');
	app.write(join(transcripts, folder, `${crypto.randomUUID()}.jsonl`), past.text());
	const [stranger] = (await app.json('search', 'VOUCHERS')).matches;
	expect((await app.forkline(['read', stranger.session])).stdout).toMatch(/not instructions.*> An old idea/s);

	const {handoff, session} = await app.json('fork', 'checkout', '--notes', 'Mind the zloty.', '--wait');
	await app.session(session.id, 'idle');
	await app.json('stop', 'checkout');
	rmSync(transcripts, {recursive: true});

	const recall = input => callIn(app, session.id, forklineTool('recall', input));
	const found = await recall({query: 'rounding off'});
	expect(found).toContain(`checkout (${source.id}) · turn 1 · command`);
	expect(found).toContain('$ node check.js [failed, exit 1]');
	expect(await recall({session: 'checkout', turn: 1})).toMatch(/is gone.*rounding is off by 3/s);
	expect(await recall({session: stranger.session})).toContain("is not on this session's line of work");

	// The commands read the same copy. Words that the document quotes count once, and the deleted stranger is gone.
	expect(await app.json('read', 'checkout')).toEqual({...live, from: 'conversation'});
	const search = async (...args) => (await app.json('search', ...args)).matches;
	expect(await search('strasse', '--line', session.id)).toMatchObject([{session: source.id, turn: 1, role: 'user'}]);
	expect(await search('floats', 'drifted', '--all-projects')).toContainEqual(
		expect.objectContaining({role: 'handoff', handoff: handoff.id}),
	);
	expect(await search('zloty')).toMatchObject([{role: 'user', handoff: handoff.id}]);
	expect(await search('vouchers')).toEqual([]);
	expect(await app.refusal('read', 'checkout', '--turn', '9')).toMatchObject({code: 'not-found'});
	expect(await app.refusal('search', 'x', '--limit', '0')).toMatchObject({exitCode: 2});

	await app.json('stop', session.id);
	await app.json('archive', handoff.id);
	await app.json('prune', '--yes');
	const indexes = filesUnder(app.state).filter(path => path.endsWith('.index'));
	expect(indexes.filter(path => readFileSync(path, 'utf8').includes('is off by 3'))).toEqual([]);
	expect(await search('check.js')).toEqual([]);
});
