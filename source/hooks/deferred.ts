import type * as Deferred from './hook-deferred.js';

type Parts = typeof Deferred;

/** What few hooks need is in a bundle of its own, so that the others do not pay to load it. */
export async function deferred<Name extends keyof Parts>(name: Name): Promise<Awaited<ReturnType<Parts[Name]>>> {
	const parts = await import('./hook-deferred.js');
	return (await parts[name]()) as Awaited<ReturnType<Parts[Name]>>;
}
