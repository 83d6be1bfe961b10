const interruptions = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Runs a step that must tidy up after itself: ctrl+c or a kill aborts its signal, and does not end the process. */
export async function withInterruption<Result>(step: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
	const controller = new AbortController();
	const abort = () => controller.abort();
	// The screen has its own answer to each signal.
	const unheard = interruptions.filter(name => process.listenerCount(name) === 0);
	for (const name of unheard) process.on(name, abort);
	try {
		return await step(controller.signal);
	} finally {
		for (const name of unheard) process.off(name, abort);
	}
}
