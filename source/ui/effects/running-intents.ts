import {pause} from '../../system/wait.js';
import type {Intent} from '../state/state.js';

/** Enough for a machine that answers, in milliseconds. One that does not must not keep the user from leaving. */
const longestFarWait = 1000;

/** Nothing is lost if one of these is cut short. */
const onlyLook: Intent['type'][] = ['attach', 'shell', 'diff', 'show-request', 'list-prunable', 'copy-first-line'];

/** The intents that are being carried out, each with the other machine that it waits for. */
export function trackIntents() {
	const running = new Map<Promise<void>, string | undefined>();
	const listWork = (isFar: boolean) => [...running].flatMap(([work, far]) => (Boolean(far) === isFar ? [work] : []));

	return {
		isIdle: () => running.size === 0,

		add(intent: Intent, machine: string | undefined, work: Promise<void>): void {
			if (machine && onlyLook.includes(intent.type)) return;
			running.set(work, machine);
			void work.finally(() => running.delete(work));
		},

		/** Waits for those that run now. Returns the machines that have not answered in time. */
		async finish(): Promise<string[]> {
			const [own, far] = [listWork(false), listWork(true)];
			await Promise.all([...own, Promise.race([Promise.all(far), pause(longestFarWait)])]);
			return [...new Set(far.flatMap(work => running.get(work) ?? []))];
		},
	};
}
