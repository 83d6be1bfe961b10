import {rmSync} from 'node:fs';
import {join} from 'node:path';
import {expect, onTestFinished, test, vi} from 'vitest';
import {openLocalApi} from '../../source/api/local.js';
import {carryOperations} from '../../source/api/operations/carry.js';
import {operations} from '../../source/api/operations.js';
import {listJoinedApis} from '../../source/screen/project/open.js';
import {openProject} from '../../source/store/project.js';
import {startApp} from '../support/app.js';
import {eventually} from '../support/eventually.js';
import {sampleDocument, scribeMark} from '../support/script.js';

// The api runs in this process, and the sessions and workers that it starts run the built program.
vi.mock('../../source/system/assets.js', async () => {
	const {readFileSync} = await import('node:fs');
	const {fileURLToPath} = await import('node:url');
	const dist = fileURLToPath(new URL('../../dist', import.meta.url));
	return {installFolder: () => dist, readAsset: name => readFileSync(`${dist}/assets/${name}`, 'utf8')};
});

/** A world whose environment has replaced that of this process. */
async function enterWorld() {
	const app = await startApp({host: 'tmux'});
	for (const name of Object.keys(process.env)) vi.stubEnv(name, undefined);
	for (const [name, value] of Object.entries(app.env)) vi.stubEnv(name, value);
	onTestFinished(() => vi.unstubAllEnvs());
	return app;
}

function expectJson(value, what) {
	expect(value, what).not.toBeUndefined();
	expect(JSON.parse(JSON.stringify(value)), what).toEqual(value);
	return value;
}

test("every operation's result survives a JSON round trip", async () => {
	const app = await enterWorld();
	vi.stubEnv('EDITOR', 'true');
	app.write('notes/plan.md', sampleDocument);
	const api = openLocalApi(openProject(app.project), join(app.project, 'notes'));
	const called = new Set();
	async function call(name, input = {}) {
		called.add(name);
		return expectJson(await api.call(name, input), name);
	}

	const {id: session} = await call('newSession', {name: 'cart', prompt: 'Begin', args: [], worktree: 'side'});
	await app.model.received('Begin');
	const {cwd} = await app.session(session, 'idle');
	await call('refreshIfRunning');
	expect(await call('listSessions')).toMatchObject([{id: session}]);
	expect(await call('renameSession', {session, name: 'checkout'})).toMatchObject({name: 'checkout'});
	await call('hideSession', {session, hidden: false});
	expect((await call('captureScreen', {session})).join()).toContain('Begin');
	await eventually(async () => (await call('readLastReply', {session})) === 'Done.');
	const scratch = app.write(join(cwd, 'scratch.txt'), 'a new line\n');
	expect(await call('countDirtyFiles', {session})).toBe(1);
	expect((await call('readDiff', {session})).uncommitted).toMatchObject([{path: 'scratch.txt', added: 1}]);
	expect(await call('pullConversation', {stream: 'a', session})).toMatchObject({type: 'opened'});
	await call('pullSearch', {stream: 'b', query: 'Begin', allProjects: false, limit: 5});
	for (const stream of ['a', 'b']) await call('closeStream', {stream});
	rmSync(scratch);
	expectJson(await api.attach(session), 'attach');
	await call('markSeen', {session});
	await call('rememberChoices', await call('readChoices'));
	expect((await call('prepareShell', {session})).args).toContain(cwd);
	await call('addProject', {path: app.project});
	await call('describeWorktree', {path: cwd});
	expect(await call('readPullRequest', {path: cwd})).toBeNull();

	// A typed path is relative to the api's folder, and not to that of the process.
	const {id: given} = await call('fork', {source: session, from: 'plan.md', open: false});
	expect(await call('readDocument', {handoff: given})).toBe(sampleDocument);

	app.model.hold(scribeMark);
	const {id: handoff} = await call('fork', {source: session, goal: 'add refunds', open: false});
	await call('cancelScribe', {handoff});
	await call('retryScribe', {handoff});
	await call('cancelScribe', {handoff});
	await call('draftDocument', {handoff});
	const {command, isTemplate} = await call('startEditing', {handoff});
	await call('finishEditing', {handoff, isTemplate, editorSucceeded: true});
	rmSync(command.args.at(-1));
	expect(await call('restoreDocument', {handoff})).toEqual({restored: true});
	expect(await call('judgeHandoff', {handoff})).toMatchObject({needsAgreement: false});
	expect(await call('readFirstLine', {handoff})).toContain(command.args.at(-1));
	const receiver = await call('openHandoff', {handoff, again: false});
	await app.handoff(handoff, 'consumed');
	await call('stopSession', {session: receiver.id});
	expect(await call('archiveConsumed')).toMatchObject([{id: handoff}]);
	await call('setArchived', {handoffs: [given], archived: true});
	expect(await call('listPrunable')).toMatchObject([{id: handoff}]);
	expect(await call('prune', {handoffs: [handoff]})).toMatchObject([{id: handoff}]);

	// A message waits while the model's answer is held, so it can still be withdrawn.
	app.model.hold('keep busy');
	await call('sendMessage', {session, text: 'keep busy'});
	await app.model.received('keep busy');
	const {id: message} = await call('sendMessage', {session, text: 'never mind'});
	await call('withdrawMessage', {message});

	await call('stopSession', {session});
	await call('resumeSession', {session});
	await call('stopSession', {session});
	await call('resumeAll');
	await call('removeWorktree', await call('findRemovableWorktree', {path: cwd}));
	const {handoffs} = await call('planForgetting', {session});
	await call('forgetSession', {session, handoffs: handoffs.map(({id}) => id)});

	// The screen's stories of requests and worktrees call these, which need a dialog, a set-up or work to land.
	const elsewhere = [
		'readRequest',
		'answerRequest',
		'checkAnswer',
		'planLanding',
		'landWorktree',
		'waitForSetupReport',
		// The stories of carrying call these, which need a second machine.
		...Object.keys(carryOperations),
	];
	// Only another machine asks for these, in test/commands/far.test.js.
	elsewhere.push('takeMessage', 'awaitMessage', 'readMessages', 'matchMessage', 'pullCommand', 'catchUp');
	elsewhere.push('holdToPowers');
	expect([...called, ...elsewhere].sort()).toEqual(Object.keys(operations).sort());
	const overview = expectJson(await api.overview(), 'overview');
	expect(overview).toMatchObject({branch: 'main', agents: ['claude', 'codex', 'gemini'], listingFailure: null});
	expect(await listJoinedApis()).toMatchObject([{id: api.id, root: app.project}]);
});

test('a bad operation or input is refused by name', async () => {
	const app = await enterWorld();
	const api = openLocalApi(openProject(app.project));
	await expect(api.call('toString', {})).rejects.toThrow('there is no operation "toString"');
	await expect(api.call('hideSession', {session: 'cart', hidden: 'yes'})).rejects.toThrow('a bad hidden');
});
