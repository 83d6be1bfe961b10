// The `handoff_pickup` tool: `handoff pickup` and `handoff status`, from outside the sandbox.
import {finishPickup, pickUp} from '../features/handoffs/pickup.js';
import {judgeRequested} from '../features/handoffs/verdict.js';
import {printable} from '../text/printable.js';
import {pickupLines} from '../wording/pickup.js';
import {verdictLines} from '../wording/verdict.js';
import {identifyCaller} from './tools.js';

type PickupInput = {action?: 'read' | 'status' | 'done'; handoff?: string};

async function answer({action, handoff}: PickupInput): Promise<string[]> {
	const {project, cwd} = await identifyCaller();
	const request = {cwd, query: handoff || undefined, ownOnly: true};
	if (action === 'status') return verdictLines(await judgeRequested(project, request));
	if (action === 'done') return (await finishPickup(project, request)).map(({id, task}) => `Archived ${task} (${id})`);
	const pickup = await pickUp(project, request);
	const done = JSON.stringify({action: 'done', handoff: pickup.handoff ?? pickup.path});
	return [...pickupLines(pickup), `Once you have acted on it, call handoff_pickup with ${done}.`];
}

export const handoffPickup = async (input: PickupInput) =>
	(await answer(input)).map(line => printable(line)).join('\n');
