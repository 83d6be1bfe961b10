import * as z from 'zod/mini';
import {usageError} from '../../errors.js';
import {forkInput} from './fork.js';
import {defineOperation, handoffInput} from './operation.js';

/** The names of two machines of the project. Null is this machine. */
const route = {route: z.object({from: z.nullable(z.string()), to: z.nullable(z.string())})};

type Started = {id: string; task: string; next: 'edit' | null};

function refuse(): Promise<Started> {
	throw usageError('this build cannot carry a handoff to another machine', 'fork it on its own machine');
}

/** The steps by which a handoff goes from one machine to another. */
export const carryOperations = {
	forkAcross: defineOperation(z.extend(forkInput, route), refuse),
	openAcross: defineOperation(z.extend(handoffInput, route), refuse),
	retryAcross: defineOperation(handoffInput, refuse),
};
