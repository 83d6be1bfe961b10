import {expect, test} from 'vitest';
import {typedAtPrompt} from '../../../source/agents/claude/prompt-box.js';
import {waitForStop} from '../../../source/features/autoclear/type-safely.js';
import {record} from '../../../source/model/journal.js';
import {writeRunStatus} from '../../../source/model/sessions/run-status.js';
import {budgetLevel, parseBudget} from '../../../source/store/settings.js';
import {thisProcess} from '../../../source/system/process.js';
import {scratchFolder} from '../../support/scratch.js';

const rule = '─'.repeat(40);

test.each([
	['❯\u00a0', ''],
	['❯ \u001b[2mTry "fix the tests"\u001b[0m', ''],
	['❯ \u001b[7mT\u001b[27;2mry this\u001b[22m', ''],
	['❯ \u001b[7mx\u001b[0m', 'x'],
	['❯ \u001b[38;5;2mgreen\u001b[39m', 'green'],
	['❯ \n  second line', 'second line'],
	['! ls', undefined],
	[' Do you want to proceed?\n ❯ 1. Yes', undefined],
])('a prompt box of %j holds %j', (box, typed) => {
	expect(typedAtPrompt(`❯ an old prompt\n${rule}\n${box}\n${rule}\n  ? for shortcuts`)).toBe(typed);
});

test('a turn that never ends is given up on', async () => {
	const project = {root: scratchFolder(), store: scratchFolder()};
	const known = {session: 'sessiona', run: 'runnerab', process: thisProcess()};
	record(
		project,
		{type: 'session.created', ...known, name: 'a', cwd: '/', args: []},
		{type: 'run.bound', ...known, conversation: {id: 'c'}, hooked: true},
	);
	writeRunStatus(project.store, {v: 1, ...known, conversation: 'c', status: 'working', prompted: true, stoppedAt: 4});
	await expect(waitForStop(project, known.session, 5, 0)).rejects.toThrow('did not end within two minutes');
});

test('a budget is tokens or a share', () => {
	expect(['200k', '200,000', 200_000, '25 %', 0.25, 'OFF', '150%', 'lots', '-1'].map(parseBudget)).toEqual([
		...Array(3).fill({tokens: 200_000}),
		{share: 0.25},
		{share: 0.25},
		{},
		undefined,
		undefined,
		undefined,
	]);
	expect([100, 101, 124, 125].map(used => budgetLevel({share: 0.1}, used, 1000))).toEqual([0, 1, 1, 2]);
});
