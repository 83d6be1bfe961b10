import {expect} from 'vitest';
import {firstLineMark, scribeMark} from './script.js';

/** The whole job through the screen, judged by what the model server received. */
export async function doTheMainJob(app, wayBack) {
	const {model} = app;
	const screen = await app.screen();
	await screen.sees('Press n to start');
	await screen.type('n\tcheckout\t--permission-mode manual\r');
	await screen.sees(/checkout +(idle|done)/);

	await screen.press('Enter');
	await screen.sees('manual mode');
	await screen.say('The password of the day is heliotrope.');
	await screen.sees('Done.');
	await screen.press(...wayBack);
	await screen.sees(/checkout +(idle|done)/);

	await screen.type('fadd refunds\r');
	await screen.sees(/add-refunds +(idle|done) /, /Handoff +delivered/);
	const [handoff] = await app.handoffs();
	const scribe = await model.received(scribeMark);
	expect(scribe.all).toContain('heliotrope');
	expect(scribe.last).toContain('add refunds');
	const first = await model.received(firstLineMark);
	expect(first.last).toContain(handoff.path);
	expect(first.all).not.toContain('heliotrope');
	expect(first.all).not.toContain('floats drifted');
	const read = await model.received(request => request.session === first.session && request.result);
	expect(read.result).toContain('floats drifted');

	await screen.type('muse whole cents\r');
	await screen.sees('Message to add-refunds: delivered');
	await model.received('use whole cents');
	await screen.type('a');
	await screen.sees('delivered, archived');
	await screen.type('2');
	await screen.sees('No handoffs.');
	await screen.type('q');

	await app.json('send', 'add-refunds', 'that is all', '--wait');
	const last = await model.received('that is all');
	expect(last.session).toBe(first.session);
	expect(last.all.split('use whole cents')).toHaveLength(2);
	expect(await app.handoffs()).toMatchObject([{state: 'consumed', archived: true}]);
	expect(app.read(handoff.path)).toContain('floats drifted');
	expect(await app.git('status', '--porcelain')).toBe('');
}
