import {expect} from 'vitest';
import {forklineTool} from './script.js';

/** The model works past its budget, saves a note when that is suggested, and fetches it when woken. */
export function scriptTheHandover(
	model,
	save = [forklineTool('handover_put', {text: 'Next: add the quince.', clear: true})],
) {
	model.on('Start the long job', {text: 'Half of it is done.', tokens: 60_000});
	model.on('its context budget', ...save, {text: 'The note is saved.'});
	model.on('has cleared this conversation', forklineTool('handover_get'), {text: 'Going on from the note.'});
}

export async function expectTheHandover(app) {
	const fetched = await app.model.received(request => request.result?.includes('add the quince'));
	// The fresh conversation has the user's words from the note, and nothing else of the old one.
	expect(fetched.result).toContain('Start the long job');
	expect(fetched.all).not.toContain('Half of it is done.');
	const [old, fresh] = await app.sessions();
	expect(fresh).toMatchObject({source: {session: old.id, via: 'clear'}, claudeSessionId: fetched.session});
	expect(await app.handoffs()).toMatchObject([{state: 'consumed', source: old.id, receivers: [fresh.id]}]);
	expect(await app.messages()).toEqual([]);
}
