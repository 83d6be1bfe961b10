import * as z from 'zod/mini';
import {ForklineError} from '../../errors.js';
import {holdTo, powersSchema, readPowers} from '../../model/sessions/powers.js';
import {orderSchema} from '../relay/order.js';
import type {RelayedCommand} from '../relay/relayed-command.js';
import {farMessageOperations} from './far-messages.js';
import {defineOperation} from './operation.js';

const running = new Map<string, RelayedCommand>();

/** What only another machine asks for. */
export const farOperations = {
	...farMessageOperations,

	/** An agent is asking over this link. It is an operation of its own, so that an older Forkline refuses it. */
	holdToPowers: defineOperation(powersSchema, async (_place, powers) => {
		if (!readPowers()) holdTo(powers);
		return null;
	}),

	/** What `list` does before it lists. */
	catchUp: defineOperation(z.object({past: z.boolean()}), async ({project}, {past}) => {
		await (await import('../../features/sessions/catch-up.js')).catchUp(project);
		if (past) await (await import('../../features/sessions/import-past.js')).importPast(project);
		return null;
	}),

	/** Only the first pull has the `order`, so a link that was opened anew never runs a command twice. */
	pullCommand: defineOperation(
		z.object({stream: z.string(), order: z.optional(orderSchema)}),
		async ({folder}, {stream, order}) => {
			const {RelayedCommand} = await import('../relay/relayed-command.js');
			const command = order ? new RelayedCommand(folder, order) : running.get(stream);
			if (!command) throw new ForklineError('unreachable', 'the link was lost while the command ran', 'try again');
			running.set(stream, command);
			const printed = await command.pull();
			if (printed.exitCode !== null) running.delete(stream);
			return printed;
		},
	),
};
