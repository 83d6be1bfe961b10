import {isWithin} from '../../text/time.js';
import type {RunStatus} from './run-status.js';
import type {Run} from './session.js';

export const statuses = ['starting', 'working', 'waiting', 'idle', 'ended'] as const;
export type Status = (typeof statuses)[number];

export type Activity = {status: Status; waitingFor?: string; at: number};

/** Claude reaches its first hook well within this, unless a dialog holds it. No hook fires before that is answered. */
const startAllowance = 3000;

export const heldAtStart = 'a start-up dialog, such as folder trust or sign-in';

/** The status of a run whose process is alive: what its hooks `reported`, or what its agent `listed` if that is later. */
export function decideActivity(
	run: Run,
	reported: RunStatus | undefined,
	listed: Activity | undefined,
	now: number,
): Activity {
	if (reported?.signedOut) return {status: 'waiting', waitingFor: 'sign-in: run /login in it', at: reported.at};
	if (reported) {
		const {status, waitingFor, at} = reported;
		// A time ahead of the clock would otherwise never be corrected.
		const isOutdated = listed && listed.status !== status && (listed.at > at || at > now);
		return isOutdated ? listed : {status, waitingFor, at};
	}
	if (listed) return {...listed, at: run.startedAt};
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
