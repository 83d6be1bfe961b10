import {withKeychainAdvice} from '../../system/keychain.js';
import {isWithin} from '../../text/time.js';
import type {BackgroundTask, RunStatus} from './run-status.js';
import type {Run} from './session.js';

export const statuses = ['starting', 'working', 'waiting', 'idle', 'ended'] as const;
export type Status = (typeof statuses)[number];

export type Activity = {
	status: Status;
	waitingFor?: string;
	error?: string;
	outOfQuota?: boolean;
	background?: BackgroundTask[];
	at: number;
	/** When its hooks last saw a prompt. */
	promptedAt?: number;
};

/** What an agent's list, or its screen, says of a process. The last three fields are those of `RunningProcess`. */
export type ListedActivity = Activity & {hasBackground?: boolean; turnEndedAt?: number; lastStepAt?: number};

/** Claude reaches its first hook well within this, unless a dialog holds it. No hook fires before that is answered. */
const startAllowance = 3000;

export const heldAtStart = 'a start-up dialog, such as folder trust or sign-in';

/** Whether a list that disagrees with the hooks knows better. */
function overrules(listed: ListedActivity, reported: RunStatus, now: number): boolean {
	// Whichever was stamped ahead of the clock is from before the clock was set back.
	const isLater = listed.at <= now && (listed.at > reported.at || reported.at > now);
	if (!isLater || listed.status === reported.status) return false;
	// A turn that ended before the last prompt is not the present one.
	if (listed.turnEndedAt !== undefined) return listed.turnEndedAt >= (reported.promptedAt ?? 0);
	// Work in the background keeps a process busy, so only a step after the turn's end shows a new turn.
	const mayBeBackground = listed.status === 'working' && reported.status === 'idle' && reported.background?.length;
	return !mayBeBackground || (listed.lastStepAt ?? 0) > reported.at;
}

/** What runs in the background: what the last turn left running, unless a later list shows that nothing does. */
function listBackground(reported: RunStatus | undefined, listed: ListedActivity | undefined): BackgroundTask[] {
	const known = reported?.background ?? [];
	if (listed?.status !== 'idle' || listed.at <= (reported?.at ?? 0)) return known;
	if (!listed.hasBackground) return [];
	return known.length > 0 ? known : [{type: 'task', description: ''}];
}

/** The status of a run whose process is alive: what its hooks `reported`, or what its agent `listed` if that is later. */
export function decideActivity(
	run: Run,
	reported: RunStatus | undefined,
	listed: ListedActivity | undefined,
	now: number,
): Activity {
	if (reported?.signedOut)
		return {status: 'waiting', waitingFor: withKeychainAdvice('sign-in: run /login in it'), at: reported.at};
	const background = listBackground(reported, listed);
	if (reported) {
		const {status, waitingFor, at, ...later} = listed && overrules(listed, reported, now) ? listed : reported;
		const {error, outOfQuota} = status === 'idle' ? reported : later;
		return {status, waitingFor, at, background, error, outOfQuota};
	}
	if (listed) return {status: listed.status, waitingFor: listed.waitingFor, background, at: run.startedAt};
	if (run.bound) return {status: 'idle', at: run.startedAt};
	return isWithin(startAllowance, run.startedAt, now)
		? {status: 'starting', at: run.startedAt}
		: {status: 'waiting', waitingFor: heldAtStart, at: run.startedAt};
}

export const statusWords: Record<Status, string> = {
	starting: 'starting',
	working: 'working',
	waiting: 'needs you',
	idle: 'idle',
	ended: 'ended',
};
