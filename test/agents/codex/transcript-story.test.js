import {statSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import * as transcripts from '../../../source/agents/codex/transcript/files.js';
import {startApp} from '../../support/app.js';
import {addCodex, escalatedCall, usageLimit} from '../../support/codex.js';
import {openCodexEditor} from '../../support/codex-conversation.js';
import {scriptCall} from '../../support/codex-scribe.js';
import {listRuns, listWords} from './rollout.js';

test('a conversation is followed through a refusal, an error, a rewind and a fork, and can be read and searched', async () => {
	const app = await startApp();
	const home = join(app.root, 'other-home');
	app.env.CODEX_HOME = home;
	const codex = await addCodex(app, {home});
	const {model} = codex;
	const {readLastStep} = await transcripts.steps();
	model.on('Never use floats.', scriptCall('await tools.exec_command({cmd: "echo 2 failed; exit 1", login: false})'));
	model.on('Publish it.', escalatedCall('touch published'));
	model.on('Go on.', usageLimit);
	const editor = await openCodexEditor(app, {answer: () => ({decision: 'cancel'})});
	const thread = await editor.open({model: 'gpt-6-sol', sandbox: 'workspace-write', approvalPolicy: 'on-request'});
	await thread.say('Never use floats.');
	await thread.say('Publish it.', {model: 'gpt-5.5'});
	expect(readLastStep(thread.path)).toMatchObject({kind: 'interruption', endsTurn: true});
	await thread.say('Only on Fridays.');
	const from = statSync(thread.path).size;
	const findPromptResult = words =>
		transcripts.open(thread.path).findPromptResult({holds: text => text === words, from});
	expect(findPromptResult('Only on Fridays.')).toBeUndefined();
	await thread.say('Go on.');
	expect(findPromptResult('Go on.')).toMatchObject({
		kind: 'refused',
		isKept: true,
		reason: expect.stringContaining('limit'),
	});
	expect(readLastStep(thread.path)).toMatchObject({kind: 'error', endsTurn: true, outOfQuota: true});
	model.on('Delete the cart.', {text: 'Done.'});
	model.on('Keep the cart.', {text: 'Done.'});
	const mistake = await thread.say('Delete the cart.');
	expect(findPromptResult('Go on.')).toEqual({kind: 'answered'});
	await thread.rewind(mistake);
	await thread.say('Keep the cart.');
	const fork = await thread.fork();
	await fork.say('Try euros.');
	await thread.say('Try dollars.');
	await editor.close();
	await codex.run(['exec', 'A script asks this.']);

	const shared = ['Never use floats.', 'Publish it.', 'refusal: Only on Fridays.', 'Go on.', 'Keep the cart.'];
	const newest = transcripts.find({id: thread.id, transcript: thread.path});
	expect(listWords(newest)).toEqual([...shared.toSpliced(4, 0, 'taken back: Delete the cart.'), 'Try dollars.']);
	expect(listWords(fork.path)).toEqual([...shared, 'Try euros.']);
	expect(listRuns(fork.path)).toEqual(['echo 2 failed; exit 1: failed 1', 'touch published: unfinished undefined']);
	expect(transcripts.findChosenModel(thread.path)).toBe('gpt-5.5');
	expect(transcripts.findSwitch({id: fork.id, transcript: fork.path})).toBe('branch');

	const sessions = await app.sessions();
	expect(sessions.map(({name, agent}) => `${agent} ${name}`).sort()).toEqual([
		'codex never-use-floats',
		'codex try-euros',
	]);
	const [copy, original] = ['try-euros', 'never-use-floats'].map(name => sessions.find(each => each.name === name));
	expect(copy.source).toEqual({session: original.id, via: 'branch'});
	expect((await app.json('search', 'fridays')).matches).toMatchObject([{session: original.id}]);
	const {turns} = await app.json('read', 'try-euros', '--turn', '6');
	expect(turns.map(({text}) => text)).toEqual(['Try euros.', 'Done.']);
	// The second search is answered from the index.
	for (const _ of [1, 2]) {
		const {matches} = await app.json('search', 'fridays', '--line', 'try-euros');
		expect(matches).toMatchObject([{turn: 3, role: 'user'}]);
	}
});
