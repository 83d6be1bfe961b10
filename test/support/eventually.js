import {setTimeout} from 'node:timers/promises';

/** Asks until `check` gives something true without throwing. The limit only ends a test that has failed. */
export async function eventually(
	check,
	describe = () => String(check),
	limit = Number(process.env.PATIENCE ?? 40_000),
) {
	const start = performance.now();
	for (;;) {
		const askedAt = performance.now();
		let failure;
		try {
			const answer = await check();
			if (answer) return answer;
		} catch (error) {
			failure = error;
		}
		const now = performance.now();
		if (now - start > limit) throw new Error(`never happened: ${await describe()}`, {cause: failure});
		// A check must leave the processor to what it waits for: the more so if it is costly, or the wait is long.
		await setTimeout(Math.min(500, Math.max(40, 2 * (now - askedAt), (now - start) / 8)));
	}
}
