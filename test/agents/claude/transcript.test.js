import {mkdirSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import fc from 'fast-check';
import {expect, test} from 'vitest';
import {findMarks, openTranscript, readEvents} from '../../../source/agents/claude/transcript/read.js';
import {addEvent, listTodos, startSummary} from '../../../source/documents/conversation/transcript-summary.js';
import {abridged, readLines} from '../../../source/system/json-lines.js';
import {scratchFolder} from '../../support/scratch.js';
import {transcript} from '../../support/transcripts.js';

function saved(content) {
	const path = join(scratchFolder(), 'session.jsonl');
	writeFileSync(path, content);
	return path;
}

test('lines come out whole, with their offsets, across any buffer edge', () => {
	const path = saved('');
	fc.assert(
		fc.property(fc.array(fc.oneof(fc.nat(50), fc.nat(200_000)), {maxLength: 6}), lengths => {
			const lines = [...lengths.map(length => '修'.repeat(length)), 'last'];
			writeFileSync(path, lines.join('\n'));
			const read = [...readLines(path)];
			expect(read.map(({text}) => text.length)).toEqual(lines.map(line => line.length));
			expect([...readLines(path, read.at(-1).start)]).toMatchObject([{text: 'last'}]);
		}),
		{numRuns: 40},
	);
});

test('an abridged line is still JSON, with both ends of each string and the size of the gap', () => {
	const text = fc.string({unit: fc.constantFrom(...'an "\\\n修😀\u0001'), maxLength: 60, size: 'max'});
	fc.assert(
		fc.property(fc.array(text), texts => {
			const cut = JSON.parse(abridged(Buffer.from(JSON.stringify(texts)), 20));
			for (const [index, whole] of texts.entries()) {
				const [start, end] = cut[index].split(/\n\[Forkline left out about \d+ bytes here\]\n/);
				if (end === undefined) expect(start).toBe(whole);
				else expect([whole.startsWith(start), whole.endsWith(end)]).toEqual([true, true]);
				expect(Buffer.byteLength(start + (end ?? ''))).toBeLessThanOrEqual(20);
			}
		}),
	);
});

test('any JSON at all is read without throwing', () => {
	const path = saved('');
	const block = fc.record({
		type: fc.constantFrom('text', 'tool_use', 'tool_result'),
		text: fc.jsonValue(),
		input: fc.jsonValue(),
		content: fc.jsonValue(),
	});
	const entry = fc.oneof(
		fc.jsonValue(),
		fc.record({
			type: fc.constantFrom('user', 'assistant'),
			message: fc.record({content: fc.oneof(fc.jsonValue(), fc.array(block))}),
		}),
	);
	fc.assert(
		fc.property(fc.array(entry), entries => {
			writeFileSync(
				path,
				transcript()
					.raw(entries.map(each => JSON.stringify(each)).join('\n'))
					.prompt('the end')
					.text(),
			);
			expect([...readEvents(path)].at(-1)).toMatchObject({kind: 'prompt', text: 'the end'});
		}),
		{numRuns: 60},
	);
});

test('the summary sees through compaction, subagents, huge lines and damage', () => {
	const relayed = transcript()
		.bash('make old', 'ok')
		.text()
		.trim()
		.split('\n')
		.map(line => `{"type":"progress","data":{"type":"agent_progress","message":${line}}}`);
	const path = saved(
		transcript()
			.prompt('<command-message>init…</command-message>\n<command-name>/init</command-name>')
			.prompt('A subagent was told this.', {isSidechain: true})
			.tool('TodoWrite', {
				todos: [
					{content: 'Done one', status: 'completed'},
					{content: 'Open one', status: 'pending'},
				],
			})
			.tool('TaskCreate', {subject: 'Task one'}, 'Task #1 created')
			.tool('TaskCreate', {subject: 'Task two'}, 'Task #2 created')
			.tool('TaskUpdate', {taskId: '1', status: 'completed'})
			.raw('{"type":"user","mess')
			.bash('cat big', 'x'.repeat(12_000_000))
			.raw('y'.repeat(30_000_000))
			.prompt('We chose cents.', {isCompactSummary: true})
			.tool('Write', {file_path: '/refused'}, "The user doesn't want to proceed", {failed: true})
			.bash('npm test', 'ok')
			.bash('npm  test', 'no', 1)
			.raw(relayed.join('\n'))
			.text(),
	);
	const folder = path.replace('.jsonl', '/subagents/workflows/one');
	mkdirSync(folder, {recursive: true});
	writeFileSync(
		join(folder, 'agent-1.jsonl'),
		transcript().prompt('Not the user.').tool('Edit', {file_path: '/by-subagent'}).text(),
	);
	const summary = startSummary();
	const opened = openTranscript(path);
	const events = [...opened.events(), ...opened.subagentEvents()];
	for (const event of events) addEvent(summary, event);
	const prompts = events.filter(({kind, bySubagent}) => kind === 'prompt' && !bySubagent);
	expect(prompts.map(({text}) => text.trim())).toEqual(['/init']);
	expect(summary).toMatchObject({summary: 'We chose cents.', damagedLines: 2});
	expect([...summary.files.keys()]).toEqual(['/by-subagent']);
	expect([...summary.commands.values()].map(({command, exitCode}) => [command, exitCode])).toEqual([
		['cat big', 0],
		['npm test', 1],
		['make old', 0],
	]);
	expect(listTodos(summary).open.map(({content}) => content)).toEqual(['Open one', 'Task two']);
});

test('a message that has arrived is told from one that Claude holds, and from one that it only read about', () => {
	const path = saved(
		transcript()
			.raw('{"type":"queue-operation","content":"[held] [attached] [prompted]"}')
			.raw('{"type":"attachment","attachment":{"prompt":"[attached]"}}')
			.prompt('<task-notification> [prompted] and "修复" in C:\\')
			.raw('{"type":"queue-operation","operation":"remove","content":"[attached]"}')
			.raw('{"type":"assistant","message":{"content":"[quoted]"}}')
			.text(),
	);
	const marks = ['[held]', '[attached]', '[prompted]', '"修复" in C:\\', '[quoted]', '[absent]'];
	const found = findMarks(path, marks);
	expect(marks.map(mark => found.get(mark))).toEqual(['held', 'arrived', 'arrived', 'arrived', undefined, undefined]);
});

test("Claude's tools become neutral events, and a command's output is read again from disk", () => {
	const path = saved(
		transcript()
			.bash('npm test', '1 failed', 1)
			.tool('NotebookEdit', {notebook_path: '/sums.ipynb'})
			.tool('Read', {file_path: '/only-read'})
			.tool('TodoWrite', {todos: [{content: 'Round', status: 'in_progress'}]})
			.tool('TaskUpdate', {taskId: '7', status: 'deleted'})
			.prompt('<task-notification>done')
			.prompt('<system-reminder>mind</system-reminder>')
			.text(),
	);
	const events = [...openTranscript(path).events()].filter(({kind}) => !['call', 'result', 'usage'].includes(kind));
	expect(events).toMatchObject([
		{kind: 'command', command: 'npm test', outcome: 'unfinished'},
		{kind: 'command', command: 'npm test', outcome: 'failed', exitCode: 1},
		{kind: 'edit', path: '/sums.ipynb'},
		{kind: 'todo-list', todos: [{content: 'Round', status: 'in-progress'}]},
		{kind: 'todo', id: '7', status: 'closed'},
		{kind: 'notice', startsTurn: true},
		{kind: 'notice', startsTurn: false},
	]);
	expect(events[1].readOutput()).toContain('1 failed');
});
