// The build gives Ink this in place of `yoga-layout`, whose top-level await a cached script cannot have.
import {loadYoga} from 'yoga-layout/load';

const yoga = {};

export async function loadLayoutEngine(): Promise<void> {
	// Yoga would fetch its own inlined code, which loads Node's whole HTTP client. Forkline never fetches anything.
	Reflect.deleteProperty(globalThis, 'fetch');
	Object.assign(yoga, await loadYoga());
}

export default yoga;
