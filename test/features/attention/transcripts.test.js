import {appendFileSync} from 'node:fs';
import {join} from 'node:path';
import fc from 'fast-check';
import {expect, test} from 'vitest';
import {readLastStep} from '../../../source/agents/claude/transcript/steps.js';
import {countUsage} from '../../../source/features/attention/usage.js';
import {readJournal, record} from '../../../source/model/journal.js';
import {writeWhole} from '../../../source/system/files.js';
import {scratchFolder} from '../../support/scratch.js';

const asLines = records => records.map(each => `${JSON.stringify(each)}\n`).join('');
const user = (content, more) => ({type: 'user', message: {content}, ...more});
const assistant = (block, more) => ({type: 'assistant', message: {content: [block], ...more}});
const call = (id, name, input) => assistant({type: 'tool_use', id, name, input});
const result = (id, content = 'ok') => user([{type: 'tool_result', tool_use_id: id, content}]);
const edit = call('a', 'Edit', {file_path: '/shop/cart.ts'});
const run = call('b', 'Bash', {command: 'npm test', description: 'Test'});

test.each([
	['a prompt', [user('Fix it')], {kind: 'prompt', text: 'Fix it'}],
	['a call', [user('Fix it'), edit], {text: 'Editing cart.ts', endsTurn: false}],
	['the call that has just returned', [edit, result('a'), run, result('b', 'x'.repeat(1e6))], {text: 'Bash: npm test'}],
	['the one of two calls that still runs', [edit, run, result('b')], {text: 'Editing cart.ts'}],
	["a server's tool", [call('c', 'mcp__notes__find', {query: 'tax'})], {text: 'find: tax'}],
	["not a subagent's step", [edit, {...run, isSidechain: true}], {text: 'Editing cart.ts'}],
	['a last reply', [assistant({type: 'text', text: 'Done.'}, {stop_reason: 'end_turn'})], {endsTurn: true}],
	['an interruption', [run, result('b'), user('[Request interrupted by user for tool use]')], {kind: 'interruption'}],
])('the last step is %s', (_, records, step) => {
	const path = join(scratchFolder(), 'talk.jsonl');
	writeWhole(path, `${asLines(records)}{"type":"assistant","message":{"cont`);
	expect(readLastStep(path)).toMatchObject(step);
});

function makeSession(...conversations) {
	const root = scratchFolder();
	const project = {root, store: join(root, 'store')};
	const session = 'session0';
	const paths = conversations.map(id => join(root, `${id}.jsonl`));
	record(
		project,
		{type: 'session.created', session, name: 'a', cwd: root, args: []},
		...conversations.map((id, index) => ({
			type: 'session.observed',
			session,
			conversation: {id, transcript: paths[index]},
		})),
	);
	async function count() {
		await countUsage(project, session);
		return readJournal(project).sessions[session].usage;
	}
	return {root, paths, count};
}

function reply(id, output) {
	const usage = {input_tokens: 1, output_tokens: output, cache_read_input_tokens: 100, cache_creation_input_tokens: 10};
	return assistant({type: 'text', text: 'é'}, {id: `msg_${id}`, usage});
}

test('each reply counts once, however it is repeated, and wherever a count finds the file cut', async () => {
	const replies = fc.array(fc.tuple(fc.nat(5), fc.nat(99)), {minLength: 1, maxLength: 12});
	await fc.assert(
		fc.asyncProperty(replies, fc.nat(), async (pairs, cut) => {
			const {paths, count} = makeSession('first', 'copy');
			const bytes = Buffer.from(asLines(pairs.map(([id, output]) => reply(id, output))));
			appendFileSync(paths[0], bytes.subarray(0, cut % bytes.length));
			await count();
			appendFileSync(paths[0], bytes.subarray(cut % bytes.length));
			appendFileSync(paths[1], bytes);
			const outputs = new Map(pairs.toSorted((one, other) => one[1] - other[1]));
			const output = [...outputs.values()].reduce((sum, each) => sum + each);
			const {size} = outputs;
			expect(await count()).toEqual({input: size, output, cacheRead: 100 * size, cacheWrite: 10 * size, costUsd: null});
		}),
		{seed: 12, numRuns: 20},
	);
});

test("subagents count, a branch's copy does not, and the cost holds only until the next reply", async () => {
	const {root, paths, count} = makeSession('talk');
	writeWhole(join(root, 'talk/subagents/deep/agent.jsonl'), asLines([reply(1, 5)]));
	const copied = {...reply(2, 5), forkedFrom: {sessionId: 'other'}};
	appendFileSync(paths[0], asLines([copied, reply(3, 5), {type: 'cost-state', totalCostUSD: 0.25}]));
	expect(await count()).toMatchObject({input: 2, costUsd: 0.25});
	appendFileSync(paths[0], asLines([reply(4, 5)]));
	expect(await count()).toMatchObject({input: 3, costUsd: null});
});
