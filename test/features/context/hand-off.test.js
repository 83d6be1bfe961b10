import {expect, test} from 'vitest';
import {hosts, startApp} from '../../support/app.js';
import {fillTurn, occurrences, rule, smallWindow, waitForSuccessor} from '../../support/context.js';

test.each(hosts)('on %s, a session hands off to itself three times, and keeps a rule and a draft', async host => {
	const app = await startApp({host});
	let session = await app.start('cart', rule, ...smallWindow);
	const screen = await app.screen();
	await screen.type('F');
	await screen.sees('Have full sessions hand off to themselves?');
	await screen.type('y');
	await screen.sees('A full session hands off to itself');
	await screen.close();
	const terminal = await app.attach('cart');
	await terminal.type('half a thought');
	await terminal.sees('half a thought');

	for (const generation of [1, 2, 3]) {
		const source = session;
		await fillTurn(app, source.id, 155_000, `Reply ${generation} is long gone.`);
		session = await waitForSuccessor(app, source.id);
		expect(session).toMatchObject({pid: source.pid, source: {via: 'handoff'}, claudeArgs: source.claudeArgs});
		expect(await app.handoff(session.handoff, 'consumed')).toMatchObject({source: source.id, generation, task: 'cart'});
		const {all} = app.model.requests.findLast(request => request.session === session.claudeSessionId);
		expect(occurrences(all, rule)).toBe(1);
		expect(all).not.toContain('is long gone');
		await terminal.sees(/^❯\shalf a thought/m);
	}
	expect(app.model.requests.filter(({all}) => all.includes('half a thought'))).toEqual([]);
	expect((await app.sessions()).map(({status}) => status)).toEqual(['ended', 'ended', 'ended', 'idle']);
});
