import * as z from 'zod/mini';
import {transferOptionsSchema} from '../../model/handoffs/transfer.js';
import {destinationSteps} from '../carry/destination-steps.js';
import type {Started} from '../carry/set-out.js';
import {sourceSteps} from '../carry/source-steps.js';
import {forkInput} from './fork.js';
import {defineOperation, handoffInput} from './operation.js';

/** The names of two machines of the project. Null is this machine. */
const route = z.object({from: z.nullable(z.string()), to: z.nullable(z.string())});

/** The first three are asked of this machine. Each returns once nothing can refuse it, and a worker takes the steps. */
export const carryOperations = {
	forkAcross: defineOperation(z.extend(forkInput, {route}), async (place, {route, ...fork}): Promise<Started> => {
		const {forkAcross} = await import('../carry/fork-across.js');
		return forkAcross(place, route, fork);
	}),

	openAcross: defineOperation(
		z.extend(transferOptionsSchema, {handoff: z.string(), route}),
		async (place, {route, ...order}): Promise<Started> => {
			const {openAcross} = await import('../carry/open-across.js');
			return openAcross(place, {...order, ...route});
		},
	),

	retryAcross: defineOperation(
		z.extend(handoffInput, {open: z.optional(z.boolean())}),
		async (place, order): Promise<Started> => {
			const {retryAcross} = await import('../carry/open-across.js');
			return retryAcross(place, order);
		},
	),

	...sourceSteps,
	...destinationSteps,
};
