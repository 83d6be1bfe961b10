import type {Agent} from '../agents/agent.js';
import type {Caller} from '../tracker/caller.js';

/** Keeps a request open for an answer from Forkline, and prints the answer if one comes. */
export async function awaitAnswer(_caller: Caller, _agent: Agent, _input: string): Promise<void> {}
