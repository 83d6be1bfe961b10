export const pause = (milliseconds: number) => new Promise<void>(resolve => setTimeout(resolve, milliseconds));

/** Asks until `check` has an answer or `timeout` milliseconds have passed, on a clock that cannot jump. */
export async function waitUntil<T>(
	check: () => T | undefined | false | Promise<T | undefined | false>,
	timeout: number,
	interval = 20,
): Promise<T | undefined> {
	const deadline = process.uptime() + timeout / 1000;
	for (;;) {
		const answer = await check();
		if (answer) return answer;
		if (process.uptime() >= deadline) return undefined;
		await pause(interval);
	}
}
