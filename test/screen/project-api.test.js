import {rmSync} from 'node:fs';
import {join} from 'node:path';
import {expect, onTestFinished, test, vi} from 'vitest';
import {findOperation, operations} from '../../source/operations.js';
import {listProjectApis, openProjectApi} from '../../source/screen/project/open.js';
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

test('every operation that the screen has gives a result that survives a JSON round trip', async () => {
	const app = await enterWorld();
	vi.stubEnv('EDITOR', 'true');
	app.write('notes/plan.md', sampleDocument);
	const api = openProjectApi(openProject(app.project), join(app.project, 'notes'));
	const called = new Set();
	async function call(name, input = {}, options = undefined) {
		called.add(name);
		return expectJson(await api.call(name, input, options), name);
	}

	const {id: session} = (await call('new', {name: 'cart', prompt: 'Begin', worktree: 'side'})).session;
	await app.model.received('Begin');
	const {cwd} = await app.session(session, 'idle');
	expect(await api.listSessions({refresh: true})).toMatchObject([{id: session}]);
	expect((await call('rename', {session, name: 'checkout'})).session).toMatchObject({name: 'checkout'});
	await call('hide', {session, undo: true});
	expect((await call('captureScreen', {session})).join()).toContain('Begin');
	await eventually(async () => (await call('readLastReply', {session})) === 'Done.');
	const scratch = app.write(join(cwd, 'scratch.txt'), 'a new line\n');
	expect(await call('countDirtyFiles', {session})).toBe(1);
	expect((await call('readChanges', {session})).files).toMatchObject([{path: 'scratch.txt', added: 1}]);
	await call('saveComment', {session});
	expect(await call('surveyBranch', {path: cwd})).toMatchObject({uncommitted: ['new scratch.txt']});
	expect(await call('listUnlanded')).toMatchObject([{branch: 'side'}]);
	expect(await call('listFiles', {session})).toContain('scratch.txt');
	const reading = new AbortController();
	const pieces = [];
	const onPiece = piece => (piece.type === 'caught-up' ? reading.abort() : pieces.push(expectJson(piece, piece.type)));
	await expect(call('followConversation', {session}, {signal: reading.signal, onPiece})).rejects.toThrow('aborted');
	expect(pieces[0]).toMatchObject({type: 'opened'});
	expect((await call('search', {words: ['Begin'], limit: 5})).matches).toMatchObject([{session}]);
	rmSync(scratch);
	await call('isAtPrompt', {session});
	await call('attach', {session});
	await call('seen', {session});
	await call('rememberChoices', {choices: await call('readChoices')});
	expect((await call('openShell', {session})).args).toContain(cwd);
	await call('switchWhenFull');
	expect(await call('listRemotes')).toEqual({all: [], named: []});
	await call('addProject', {path: app.project});
	await call('describeWorktree', {path: cwd});
	expect(await call('readPullRequest', {path: cwd})).toBeNull();

	// A typed path is relative to the api's folder, and not to that of the process.
	const {id: given} = await call('fork', {source: session, from: 'plan.md', open: false});
	expect((await call('handoff show', {document: given})).document).toBe(sampleDocument);

	app.model.hold(scribeMark);
	const {id: handoff} = await call('fork', {source: session, goal: 'add refunds', open: false});
	await call('cancelScribe', {handoff});
	await call('retryScribe', {handoff});
	await call('cancelScribe', {handoff});
	await call('draftDocument', {handoff});
	const {command, isTemplate} = await call('startEditing', {handoff});
	await call('finishEditing', {handoff, isTemplate, editorSucceeded: true});
	rmSync(command.args.at(-1));
	expect((await call('handoff restore', {document: handoff})).handoffs).toMatchObject([{id: handoff}]);
	expect(await call('judgeHandoff', {handoff})).toMatchObject({needsAgreement: false});
	expect((await call('copy', {handoff, firstLine: true})).text).toContain(command.args.at(-1));
	const {session: receiver} = await call('openReceiver', {handoff, again: false});
	await app.handoff(handoff, 'consumed');
	await call('stop', {session: receiver.id});
	expect((await call('archive', {consumed: true})).handoffs).toMatchObject([{id: handoff}]);
	await call('setArchived', {handoffs: [given], archived: true});
	expect(await call('prune')).toMatchObject({handoffs: [{id: handoff}], deleted: []});
	expect((await call('prune', {agreed: [handoff]})).deleted).toEqual([handoff]);

	// A message waits while the model's answer is held, so it can still be withdrawn.
	app.model.hold('keep busy');
	await call('send', {session, text: 'keep busy'});
	await app.model.received('keep busy');
	const {message} = await call('send', {session, text: 'never mind'});
	await call('changeMessage', {message: message.id, text: 'leave it'});
	await call('cancel', {target: message.id});

	await call('stop', {session});
	await call('resume', {session});
	await call('stop', {session});
	await call('resume', {all: true});
	const {ignored} = await call('worktree remove', {worktree: cwd});
	await call('worktree remove', {worktree: cwd, agreed: ignored});
	const {handoffs} = await call('forget', {session});
	await call('forget', {session, agreed: handoffs.map(({id}) => id)});

	// The screen's own stories call these, which need a dialog, work to land or a second machine.
	const elsewhere = [
		'readRequest',
		'answerRequest',
		'checkAnswer',
		'worktree land',
		'open',
		'retry',
		'setup',
		'sendReview',
		'commitWork',
		'publishBranch',
		'deleteLanded',
		'share',
		'unshare',
		'listShared',
		'acceptShare',
	];
	const offered = await Promise.all(Object.keys(operations).map(name => findOperation(name, 'screen')));
	expect([...called, ...elsewhere].sort()).toEqual(offered.flatMap(each => each?.name ?? []).sort());
	const overview = expectJson(await api.overview(), 'overview');
	expect(overview).toMatchObject({branch: 'main', agents: ['claude', 'codex', 'gemini'], listingFailure: null});
	expect(await listProjectApis()).toMatchObject([{id: api.id, root: app.project}]);
});

test('a bad operation or input is refused by name', async () => {
	const app = await enterWorld();
	const api = openProjectApi(openProject(app.project));
	await expect(api.call('toString', {})).rejects.toThrow('there is no operation "toString"');
	await expect(api.call('hide', {session: 'cart', undo: 'yes'})).rejects.toThrow('a bad undo');
});
