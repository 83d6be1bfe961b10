import {expect, test} from 'vitest';
import {Runs} from '../../../source/agents/codex/transcript/tools.js';

const place = {path: 'rollout.jsonl', start: 0};
const item = runs => runs.readItem({id: 'call', status: 'declined', command: ['touch', 'published']}, place);
const result = runs => runs.readResult({id: 'call', commands: ['touch published']}, 'aborted by user', place);

test.each([
	['item', [item, result]],
	['result', [result, item]],
])('a refused command is told once, when its %s comes first', (_first, records) => {
	const runs = new Runs();
	expect(records.flatMap(read => read(runs) ?? [])).toMatchObject([
		{command: 'touch published', outcome: 'unfinished'},
	]);
});
