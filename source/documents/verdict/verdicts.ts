/** From best to worst, each with what a receiver should do about it. */
export const advice = {
	fresh: 'Go on.',
	drifted: 'Review the drift, then go on.',
	stale: 'Recheck what it says before you rely on it.',
	conflict: 'Stop and ask the user before you act on it.',
	expired: 'Rebuild the state from git, and write a new handoff.',
	untrusted: 'Stop and ask the user before you act on it.',
	'wrong-repository': 'Stop and ask the user before you act on it.',
	corrupted: 'Rebuild the state from git, and write a new handoff.',
	missing: 'Rebuild the state from git, and write a new handoff.',
	ambiguous: 'Stop and ask the user which one is meant.',
};

export type Verdict = keyof typeof advice;

/** A reason whose verdict is `fresh` is worth knowing, and makes nothing worse. */
export type Reason = {verdict: Verdict; text: string};

const order = Object.keys(advice);

export function worstVerdict(all: readonly Reason[]): {verdict: Verdict; reasons: string[]} {
	const sorted = all.toSorted((one, other) => order.indexOf(other.verdict) - order.indexOf(one.verdict));
	return {verdict: sorted[0]?.verdict ?? 'fresh', reasons: sorted.map(({text}) => text)};
}

export const isSafeToOpen = (verdict: Verdict) => verdict === 'fresh' || verdict === 'drifted';
