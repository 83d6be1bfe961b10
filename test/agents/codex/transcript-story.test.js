import {statSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import * as transcripts from '../../../source/agents/codex/transcript-files.js';
import {startApp} from '../../support/app.js';
import {addCodex, escalatedCall, patchCall, shellCall, usageLimit} from '../../support/codex.js';
import {openCodexEditor} from '../../support/codex-conversation.js';
import {scriptCall} from '../../support/codex-scribe.js';

const listEvents = (path, kind) => [...transcripts.open(path).events()].filter(event => event.kind === kind);
const listWords = path => listEvents(path, 'prompt').map(({text, form}) => (form ? `${form}: ${text}` : text));
const listRuns = path =>
	listEvents(path, 'command').flatMap(run => (run.readOutput ? `${run.command}: ${run.outcome} ${run.exitCode}` : []));

const run = (command, more) => shellCall(command, {login: false, ...more});
const options = [
	{label: 'Up', description: 'Always up.'},
	{label: 'Even', description: 'To the even cent.'},
];
const questions = [{id: 'way', header: 'Rounding', question: 'Which way?', options}];
const planMode = {collaborationMode: {mode: 'plan', settings: {model: 'gpt-5.5'}}};

function answer({method}) {
	return method.includes('requestUserInput') ? {answers: {way: {answers: ['Even']}}} : {decision: 'cancel'};
}

function scriptWork(model) {
	const poll = ({all}) => ({tool: 'write_stdin', input: {session_id: Number(/ID (\d+)/.exec(all)[1]), chars: 'y\n'}});
	model.on(
		'Never use floats.',
		run('echo "Process exited with code 0"; exit 3'),
		run('read word; echo got $word', {tty: true, yield_time_ms: 250}),
		poll,
		patchCall('refund.js', 'export {};'),
		{tool: 'apply_patch', input: '*** Begin Patch\n*** Update File: gone.js\n@@\n-a\n+b\n*** End Patch\n'},
		{tool: 'update_plan', input: {plan: [{step: 'Round the tax', status: 'in_progress'}]}},
	);
}

test.each(['paginated', 'legacy'])('a %s rollout of the real Codex gives words, runs, edits and to-dos', async mode => {
	const app = await startApp();
	const {model} = await addCodex(app, {tables: ['[tools.update_plan]', 'enabled = true']});
	app.write('AGENTS.md', 'Use tabs.');
	scriptWork(model);
	const editor = await openCodexEditor(app, {answer});
	const thread = await editor.open({model: 'gpt-5.5', historyMode: mode});
	await thread.say('Never use floats.');
	const release = model.hold('Add the tax.');
	const turn = await thread.start('Add the tax.');
	await model.received('Add the tax.');
	await thread.steer(turn, 'Keep it short.');
	release();
	await turn.ended;
	// A compaction gives the model the earlier prompts again.
	model.rule(() => ({text: 'Done.'}));
	model.on('Plan the rounding.', {tool: 'request_user_input', input: {questions}});
	await thread.compact();
	await thread.say('[Forkline message abcd1234 from session "docs"] The docs are done.');
	await thread.say('Plan the rounding.', planMode);
	await editor.close();

	const {path} = thread;
	expect(listWords(path)).toEqual([
		'Never use floats.',
		'Add the tax.',
		'mid-turn: Keep it short.',
		'Plan the rounding.',
		'answer: Even',
	]);
	expect(listRuns(path)).toEqual([
		'echo "Process exited with code 0"; exit 3: failed 3',
		'read word; echo got $word: unfinished undefined',
		'read word; echo got $word: passed 0',
	]);
	expect(listEvents(path, 'command').at(-1).readOutput()).toContain('got y');
	expect(listEvents(path, 'edit')).toMatchObject([{path: join(app.project, 'refund.js')}]);
	expect(listEvents(path, 'todo-list')).toMatchObject([{todos: [{content: 'Round the tax', status: 'in-progress'}]}]);
	expect(listEvents(path, 'summary')).toMatchObject([{text: 'Done.'}]);
	expect(listEvents(path, 'usage').at(-1)).toMatchObject({tokens: 110, model: 'gpt-5.5', window: 258_400});
	expect(listEvents(path, 'damage')).toEqual([]);
	const marks = ['[Forkline message abcd1234', 'got y'];
	expect([...transcripts.open(path).findMarks(marks)]).toEqual([[marks[0], 'arrived']]);
	const outputs = new Map();
	const steps = await transcripts.steps();
	steps.readCharges(path, 0, ({id, output}) => outputs.set(id, Math.max(output, outputs.get(id) ?? 0)));
	const [, total] = [...app.read(path).matchAll(/"total_token_usage":\{[^}]*"output_tokens":(\d+)/g)].at(-1);
	expect([...outputs.values()].reduce((sum, each) => sum + each)).toBe(Number(total));
});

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
	const editor = await openCodexEditor(app, {answer});
	const thread = await editor.open({model: 'gpt-6-sol', sandbox: 'workspace-write', approvalPolicy: 'on-request'});
	await thread.say('Never use floats.');
	await thread.say('Publish it.', {model: 'gpt-5.5'});
	expect(readLastStep(thread.path)).toMatchObject({kind: 'interruption', endsTurn: true});
	await thread.say('Only on Fridays.');
	const from = statSync(thread.path).size;
	const findFate = words => transcripts.open(thread.path).findFate({holds: text => text === words, from});
	expect(findFate('Only on Fridays.')).toBeUndefined();
	await thread.say('Go on.');
	expect(findFate('Go on.')).toMatchObject({kind: 'refused', isKept: true, reason: expect.stringContaining('limit')});
	expect(readLastStep(thread.path)).toMatchObject({kind: 'error', endsTurn: true, outOfQuota: true});
	model.on('Delete the cart.', {text: 'Done.'});
	model.on('Keep the cart.', {text: 'Done.'});
	const mistake = await thread.say('Delete the cart.');
	expect(findFate('Go on.')).toEqual({kind: 'answered'});
	await thread.rewind(mistake);
	await thread.say('Keep the cart.');
	const fork = await thread.fork();
	await fork.say('Try euros.');
	await thread.say('Try dollars.');
	await editor.close();
	await codex.run(['exec', 'A script asks this.']);

	const shared = ['Never use floats.', 'Publish it.', 'refusal: Only on Fridays.', 'Go on.', 'Keep the cart.'];
	const newest = transcripts.find({id: thread.id, transcript: thread.path});
	expect(listWords(newest)).toEqual([...shared, 'Try dollars.']);
	expect(listWords(fork.path)).toEqual([...shared, 'Try euros.']);
	expect(listRuns(fork.path)).toEqual(['echo 2 failed; exit 1: failed 1', 'touch published: unfinished undefined']);
	expect(transcripts.findChosenModel(thread.path)).toBe('gpt-5.5');
	expect(transcripts.findSwitch({id: fork.id, transcript: fork.path})).toBe('branch');

	const sessions = await app.sessions();
	expect(sessions.map(({name, agent}) => `${agent} ${name}`).sort()).toEqual([
		'codex never-use-floats',
		'codex try-euros',
	]);
	const {turns} = await app.json('read', 'try-euros', '--turn', '6');
	expect(turns.map(({text}) => text)).toEqual(['Try euros.', 'Done.']);
	// The second search is answered from the index.
	for (const _ of [1, 2]) {
		const {matches} = await app.json('search', 'fridays', '--line', 'try-euros');
		expect(matches).toMatchObject([{turn: 3, role: 'user'}]);
	}
});
