import {isDeepStrictEqual} from 'node:util';
import {explain} from '../../errors.js';
import {minute} from '../../text/time.js';
import type {SessionView} from '../../tracker/views.js';
import type {ProjectApi} from '../project/api.js';
import {isInTouch} from '../state/machines.js';
import {type PullRequestPreview, type ScreenState, selectedRow} from '../state/state.js';
import type {Follower} from './follower.js';

type ForgeAnswer = NonNullable<PullRequestPreview['forge']>;

/** A row that the cursor only passes over costs nothing, and gh is asked only for one that it rests on. */
const restBeforeLook = 100;
const restBeforeGh = 300;

/** Checks that are still running are asked about again after this long, at most so many times in a row. */
const pendingInterval = minute;
const mostRepeats = 30;

const hasPendingChecks = ({answer}: ForgeAnswer) => answer?.pr?.checks === 'pending' && !answer.unknown;

/** A turn that has ended since may have pushed, or opened a pull request. */
function isOutdated(known: ForgeAnswer, {status, changedAt}: SessionView, pushedAt = 0): boolean {
	const age = Date.now() - known.at;
	if (pushedAt > known.at || (status === 'idle' && changedAt > known.at)) return true;
	return age >= (hasPendingChecks(known) || known.answer?.unknown ? pendingInterval : 5 * minute);
}

/** All is looked at afresh whenever this text changes. */
function describeSelection(state: ScreenState): string {
	const session = selectedRow(state)?.session;
	if (!session || !isInTouch(session)) return '';
	return JSON.stringify([
		session.id,
		session.cwd,
		session.status,
		state.overview.folders[session.cwd]?.branch,
		state.pushedAt,
	]);
}

/** Keeps what is known of the selected session's worktree and pull request up to date. */
export const followPullRequest: Follower = screen => {
	const {getState, update, findApi} = screen;
	const answers = new Map<string, ForgeAnswer>();
	const asking = new Map<string, Promise<ForgeAnswer>>();
	let followed = '';
	let timer: NodeJS.Timeout | undefined;

	function schedule(delay: number, step: () => Promise<void>): void {
		clearTimeout(timer);
		timer = setTimeout(() => step().catch(() => undefined), delay);
	}

	/** The sessions of one branch share an answer, and a call that is under way. */
	async function ask(api: ProjectApi, {cwd}: SessionView, key: string): Promise<ForgeAnswer> {
		const answer = await api
			.call('readPullRequest', {path: cwd})
			.catch(error => ({pr: null, unknown: explain(error).message}));
		const known = {answer, at: Date.now()};
		answers.set(key, known);
		asking.delete(key);
		return known;
	}

	async function look(selection: string, repeats: number): Promise<void> {
		const state = getState();
		const session = selectedRow(state)?.session;
		if (!session) return;
		const api = findApi(state);
		const worktree = await api.call('describeWorktree', {path: session.cwd});
		const key = JSON.stringify([api.id, session.machine, worktree.branch]);

		const show = (forge: ForgeAnswer | undefined) => {
			const pullRequest = {...worktree, session: session.id, forge};
			if (!isDeepStrictEqual(pullRequest, getState().pullRequest)) update({pullRequest});
			const repeatsLater = forge && hasPendingChecks(forge) && repeats < mostRepeats;
			if (repeatsLater) schedule(pendingInterval, () => look(selection, repeats + 1));
		};

		if (selection !== followed) return;
		const known = answers.get(key);
		show(known);
		if (!worktree.branch || (known && !isOutdated(known, session, state.pushedAt))) return;
		schedule(restBeforeGh, async () => {
			if (!asking.has(key)) asking.set(key, ask(api, session, key));
			const forge = await asking.get(key);
			if (selection === followed) show(forge);
		});
	}

	return () => {
		const selection = describeSelection(getState());
		if (selection === followed) return;
		followed = selection;
		schedule(restBeforeLook, () => look(selection, 0));
	};
};
