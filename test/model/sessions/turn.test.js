import {expect, test} from 'vitest';
import {applyFact, emptyJournal} from '../../../source/model/journal.js';
import {findLastTurn} from '../../../source/model/sessions/session.js';

const session = 'session0';
const run = 'runners0';
const bound = {type: 'run.bound', run, process: {pid: 1, started: 'a'}, conversation: {id: 'c'}, hooked: true};
const ended = {type: 'turn.ended', promptedAt: 50, endedAt: 100, at: 110, line: 'Done.', isSeen: false};
const seen = at => ({type: 'session.seen', at});
const exit = by => ({type: 'run.ended', run, by});
const cleared = [
	{type: 'session.created', session: 'session1', name: 'b', cwd: '/', args: []},
	{...bound, session: 'session1'},
];

function fold(facts) {
	const journal = emptyJournal();
	for (const fact of [{type: 'session.created', name: 'a', cwd: '/', args: []}, bound, ...facts]) {
		applyFact(journal, {session, at: 1, ...fact});
	}
	return journal.sessions[session];
}

test.each([
	['no turn is on record, as in an old store', [], false],
	['a turn has ended', [ended], true],
	['it ended in sight', [{...ended, isSeen: true}], false],
	['it was seen', [ended, seen(120)], false],
	['it was seen before its record was written', [seen(105), ended], false],
	['the session was seen before it ended', [seen(90), ended], true],
	['the clock was set back since it was last seen', [seen(9e9), ended], true],
	['its process was killed', [ended, exit('lost')], true],
	['the user stopped it', [ended, exit('lost'), exit('user')], false],
	['the user stopped it before the record was written', [exit('user'), ended], false],
	['the user cleared it', [ended, ...cleared], false],
	['the user cleared it before the record was written', [...cleared, ended], false],
])('whether a session is unread when %s', (_, facts, isUnread) => {
	expect(Boolean(fold(facts).turn?.isUnread)).toBe(isUnread);
});

const next = {...ended, promptedAt: 200, endedAt: 300, at: 310, line: 'Which one?', asks: true};

test.each([
	['in order', [ended, next], 'Which one?'],
	['out of order', [next, {...ended, at: 320}], 'Which one?'],
	['out of order, by a hook that read the later prompt', [next, {...ended, promptedAt: 200, at: 320}], 'Which one?'],
	['on both sides of a clock that was set back', [next, ended], 'Done.'],
])('the later of two turns stands when they are recorded %s', (_, facts, line) => {
	expect(fold(facts).turn.line).toBe(line);
});

test('a new prompt ends what the last turn said, and a resume does not', () => {
	const cut = fold([{type: 'turn.left', isCut: true}, exit('lost'), bound]);
	expect(findLastTurn(cut, {}).isCut).toBe(true);
	expect(findLastTurn(cut, {promptedAt: 200})).toBeUndefined();
	expect(findLastTurn(fold([ended]), {promptedAt: 50}).line).toBe('Done.');
});
