import {afterEach, expect, test, vi} from 'vitest';
import {worktreeEntries} from '../../source/screen/components/session-details.js';
import {followPullRequest} from '../../source/screen/followers/worktree.js';
import {stateWith, typed} from '../support/reducer.jsx';
import {aSession, now} from '../support/views.js';

afterEach(() => vi.useRealTimers());

const stateIn = (kind, status) =>
	stateWith(
		{sessions: [aSession('spike', {status})], folders: {}},
		{pullRequest: {session: 'spike', kind, branch: 'spike', base: null}},
	);

test.each([
	['W', 'main', 'ended', 'spike is in the main checkout, so it has no worktree to remove'],
	['L', null, 'ended', 'The folder of spike is gone'],
	['L', 'ours', 'working', 'spike is working. Wait for it, or press x to stop it'],
	['L', 'ours', 'waiting', 'spike needs you, so its work may be unfinished'],
	['W', 'ours', 'idle', 'spike still runs. Press x to stop it, or L to land its work'],
])('%s in a worktree of kind %s, with a session that is %s, says why not', (key, kind, status, text) => {
	const {state, intents} = typed(stateIn(kind, status), key);
	expect([state.notice.text, intents]).toEqual([text, []]);
});

test('the pane says what the forge said, or that it is unknown, or nothing', () => {
	const describe = answer =>
		worktreeEntries(aSession('spike'), {now, pullRequest: {session: 'spike', forge: {answer, at: now}}})
			.filter(([, value]) => value)
			.map(([label, value]) => `${label} ${value}`);
	const pr = {number: 7, state: 'OPEN', checks: 'pending', failing: []};
	expect(describe(null)).toEqual([]);
	expect(describe({pr: null, unknown: null})).toEqual(['PR none']);
	expect(describe({pr: null, unknown: 'gh is signed out'})).toEqual(['PR unknown: gh is signed out']);
	expect(describe({pr, unknown: 'gh failed'})).toEqual(['PR #7, open', 'Checks unknown: gh failed']);
});

test('the forge is asked once for a branch, and again only while its checks run', async () => {
	vi.useFakeTimers({now});
	const outcomes = ['pending', 'passed'];
	const readPullRequest = vi.fn(() => ({pr: {checks: outcomes.shift()}, unknown: null}));
	const operations = {readPullRequest, describeWorktree: () => ({kind: 'ours', branch: 'spike', base: 'main'})};
	let state = stateWith({sessions: [aSession('one'), aSession('two')]});
	const onFrame = followPullRequest({
		getState: () => state,
		update: patch => Object.assign(state, patch),
		findApi: () => ({id: 'shop', call: async name => operations[name]()}),
	});
	for (const key of ['j', 'k', 'j']) {
		state = typed(state, key).state;
		onFrame();
		await vi.advanceTimersByTimeAsync(1000);
	}
	expect(readPullRequest).toHaveBeenCalledTimes(1);
	await vi.advanceTimersByTimeAsync(3_600_000);
	expect([readPullRequest.mock.calls.length, vi.getTimerCount()]).toEqual([2, 0]);
	expect(state.pullRequest.forge.answer.pr.checks).toBe('passed');
});
