import {writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {findPromptResult} from '../../../source/agents/claude/transcript/prompt-result.js';
import {scratchFolder} from '../../support/scratch.js';

const since = Date.UTC(2026, 0, 15);
const user = (content, parentUuid) => ({type: 'user', parentUuid, message: {content}});
const reply = (text, more) => ({type: 'assistant', message: {content: [{type: 'text', text}]}, ...more});
const block = at => ({
	type: 'system',
	content: 'UserPromptSubmit operation blocked by hook:\nnot today\n',
	timestamp: new Date(at).toISOString(),
});
const line = user('the line', 'start');
const refused = (words, isKept) => ({kind: 'refused', reason: expect.stringContaining(words), isKept});

test.each([
	['only queued', [{type: 'queue-operation', content: 'the line'}], undefined],
	['only quoted', [reply('the line')], undefined],
	["after another prompt's block", [block(since - 1)], undefined],
	['blocked', [block(since), user('other'), reply('Yes.')], refused('not today', false)],
	['blocked, then sent again', [block(since), line], {kind: 'entered'}],
	['stopped', [line, user('Operation stopped by hook: not today')], refused('not today', true)],
	['refused by the API', [line, reply('Please run /login', {isApiErrorMessage: true})], refused('/login', true)],
	['being retried', [line, {type: 'system', subtype: 'api_error'}], {kind: 'retrying'}],
	['answered later', [line, reply('Busy', {isApiErrorMessage: true}), user('on'), reply('Yes.')], {kind: 'answered'}],
	['taken back by Esc', [line, user('other', 'start'), reply('Yes.')], refused('interrupted', false)],
])('the fate of a prompt that is %s', (_name, records, fate) => {
	const path = join(scratchFolder(), 'conversation.jsonl');
	writeFileSync(path, records.map(record => `${JSON.stringify(record)}\n`).join(''));
	expect(findPromptResult(path, {holds: text => text.includes('the line'), from: 0, since})).toEqual(fate);
});
