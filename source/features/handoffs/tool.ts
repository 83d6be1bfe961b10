import * as z from 'zod/mini';
import {field, operation} from '../../operation.js';
import {printable} from '../../text/printable.js';
import {finishPickup, pickUp, pickupLines} from './pickup.js';
import {verdictLines} from './text.js';
import {judgeRequested} from './verdict.js';

/** `handoff pickup` and `handoff status` for a skill, since the server runs outside the sandbox. */
export const handoffPickup = operation({
	name: 'handoff_pickup',
	summary:
		'Read what is needed to go on from a handoff (read), get its verdict alone (status), or archive it once you have acted on it (done).',
	input: z.object({
		action: field(z.optional(z.enum(['read', 'status', 'done'])), {help: 'By default, read'}),
		handoff: field(z.optional(z.string()), {help: "Its task or id; by default, this branch's or the newest"}),
	}),
	effect: 'writes',
	offeredTo: ['agent'],
	async run({project, folder}, {action, handoff}) {
		const request = {cwd: folder, query: handoff || undefined, ownOnly: true};
		async function answer(): Promise<string[]> {
			if (action === 'status') return verdictLines(await judgeRequested(project, request));
			if (action === 'done')
				return (await finishPickup(project, request)).map(({id, task}) => `Archived ${task} (${id})`);
			const pickup = await pickUp(project, request);
			const done = JSON.stringify({action: 'done', handoff: pickup.handoff ?? pickup.path});
			return [...pickupLines(pickup), `Once you have acted on it, call handoff_pickup with ${done}.`];
		}
		return (await answer()).map(line => printable(line));
	},
});
