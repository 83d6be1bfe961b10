import {appendFileSync, mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {expect, onTestFinished, test} from 'vitest';
import {decode, findOutcome, followCalls} from '../../../source/agents/claude/requests.js';
import {listLines} from '../../../source/features/requests/read.js';
import {checkAnswerFits, sortChoices} from '../../../source/features/requests/settle.js';
import {lineMarks} from '../../../source/features/requests/text.js';
import {question} from './story.js';

function makeFolder() {
	const folder = mkdtempSync(join(tmpdir(), 'requests-'));
	onTestFinished(() => rmSync(folder, {recursive: true}));
	return folder;
}

const hookInput = (tool, input, cwd = '/shop') => ({cwd, transcript_path: '', tool_name: tool, tool_input: input});
const ask = (...args) => decode(JSON.stringify(hookInput(...args)));
const show = asked =>
	asked
		.describe()
		.flatMap(listLines)
		.map(({kind, text}) => lineMarks[kind] + text);

test('an edit and a write are shown as what they would change', () => {
	const folder = makeFolder();
	writeFileSync(join(folder, 'a.js'), 'one\ntwo\n');
	const edit = ask('Edit', {file_path: join(folder, 'a.js'), old_string: 'two', new_string: '$&'}, folder);
	expect(show(edit)).toEqual(['Wants to edit a.js', 'From line 1:', '  one', '- two', '+ $&']);
	const write = ask('Write', {file_path: join(folder, 'a.js'), content: 'two\n'}, folder);
	expect(show(write)).toEqual(['Wants to overwrite a.js', 'From line 1:', '- one', '  two']);
});

test('no field of an input is left out', () => {
	const unsandboxed = ask('Bash', {command: 'make', dangerouslyDisableSandbox: true});
	expect(unsandboxed.gist).toBe('make (dangerouslyDisableSandbox: true)');
	expect(show(unsandboxed).slice(-2)).toEqual(['dangerouslyDisableSandbox', '│ true']);
	expect(show(ask('Deploy', {to: ['prod']})).slice(1)).toEqual(['│ Deploy', 'to', '│ [', '│   "prod"', '│ ]']);
});

test('labels go to their questions, and doubt is refused', () => {
	const yesOrNo = [question('Tests?', ['Yes', 'No']), question('Docs?', ['Yes', 'No'])];
	expect(sortChoices(yesOrNo, ['No', 'Yes'], [])).toEqual([['No'], ['Yes']]);
	expect(sortChoices(yesOrNo, ['No'], ['1=Later'])).toEqual([['Later'], ['No']]);
	expect(() => sortChoices(yesOrNo, ['Maybe'], [])).toThrow('not one of the options');
	const shared = [question('Build?', ['Mac', 'Linux'], true), question('Test?', ['Mac', 'Linux'])];
	expect(() => sortChoices(shared, ['Mac', 'Linux'], [])).toThrow('more than one question');
	expect(sortChoices(shared, ['2=Mac', '1=Linux'], [])).toEqual([['Linux'], ['Mac']]);

	expect(() => checkAnswerFits(yesOrNo, {kind: 'allow'})).toThrow('cannot be allowed');
	expect(() => checkAnswerFits(yesOrNo, {kind: 'choose', choices: [['No']]})).toThrow('"Docs?" has no answer');
	expect(() => checkAnswerFits(yesOrNo, {kind: 'choose', choices: [['No', 'Yes']]})).toThrow('only one answer');
	expect(() => checkAnswerFits(null, {kind: 'choose', choices: []})).toThrow('not a question');
});

test('a request follows its own call, and not the same command before or after it', () => {
	const transcript = join(makeFolder(), 'conversation.jsonl');
	const add = (at, record) => appendFileSync(transcript, `${JSON.stringify({timestamp: new Date(at), ...record})}\n`);
	const call = (at, id) =>
		add(at, {type: 'assistant', message: {content: [{type: 'tool_use', id, name: 'Bash', input: {command: 'make'}}]}});
	const result = (at, id, source) =>
		add(at, {type: 'user', message: {content: [{tool_use_id: id}]}, permissionDecision: {decision: 'accept', source}});
	call(1, 'before');
	result(2, 'before', 'hook');
	const look = followCalls(transcript, hookInput('Bash', {command: 'make'}), 10);
	expect(look().haveAllEnded).toBe(false);

	call(9, 'own');
	const {place} = look();
	expect(place.calls).toEqual(['own']);
	expect(findOutcome(place, 'allow')).toBeUndefined();

	result(11, 'own', 'user_temporary');
	call(12, 'after');
	expect(look().haveAllEnded).toBe(true);
	result(13, 'after', 'hook');
	expect(findOutcome(place, 'allow')).toBe('late');
});
