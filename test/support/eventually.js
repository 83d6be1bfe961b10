import {setTimeout} from 'node:timers/promises';

/** Asks until `check` gives something true without throwing. The limit only ends a test that has failed. */
export async function eventually(
	check,
	describe = () => String(check),
	limit = Number(process.env.PATIENCE ?? 40_000),
) {
	const deadline = performance.now() + limit;
	for (;;) {
		const askedAt = performance.now();
		let failure;
		try {
			const answer = await check();
			if (answer) return answer;
		} catch (error) {
			failure = error;
		}
		if (performance.now() > deadline) throw new Error(`never happened: ${await describe()}`, {cause: failure});
		// A check that starts a process must leave the processor to what it waits for.
		await setTimeout(Math.max(40, Math.min(400, performance.now() - askedAt)));
	}
}
