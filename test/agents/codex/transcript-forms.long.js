import {join} from 'node:path';
import {expect, test} from 'vitest';
import * as transcripts from '../../../source/agents/codex/transcript/files.js';
import {startApp} from '../../support/app.js';
import {addCodex, patchCall, shellCall} from '../../support/codex.js';
import {openCodexEditor} from '../../support/codex-conversation.js';
import {listEvents, listRuns, listWords} from './rollout.js';

const run = (command, more) => shellCall(command, {login: false, ...more});
const options = [
	{label: 'Up', description: 'Always up.'},
	{label: 'Even', description: 'To the even cent.'},
];
const questions = [{id: 'way', header: 'Rounding', question: 'Which way?', options}];
const planMode = {collaborationMode: {mode: 'plan', settings: {model: 'gpt-5.5'}}};

const answer = () => ({answers: {way: {answers: ['Even']}}});

function scriptWork(model) {
	const poll = ({all}) => ({
		tool: 'write_stdin',
		input: {session_id: Number(/ID (\d+)/.exec(all)[1]), chars: 'y\n', yield_time_ms: 30_000},
	});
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
	steps.readCharges(
		path,
		0,
		({kind, id, output}) => kind === 'tokens' && outputs.set(id, Math.max(output, outputs.get(id) ?? 0)),
	);
	const [, total] = [...app.read(path).matchAll(/"total_token_usage":\{[^}]*"output_tokens":(\d+)/g)].at(-1);
	expect([...outputs.values()].reduce((sum, each) => sum + each)).toBe(Number(total));
});
