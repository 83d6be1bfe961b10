import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {connect, startFar} from '../../support/far.js';
import {addGemini} from '../../support/gemini.js';
import {firstLineMark} from '../../support/script.js';

const rule = 'Never round a refund up.';

test('a line goes to a Gemini on another machine, and comes back by its scribe', async () => {
	const near = await startApp({host: 'tmux'});
	const far = await startFar(near, 'box', {folder: 'store'});
	const {model} = await addGemini(far);
	await connect(near, far, 'box');
	await near.json('machine', 'add', 'box', 'box', '--path', far.project);
	await near.start('cart', rule);
	near.write('tax.js', 'export const tax = 0;\n');

	const {handoff} = await near.json('fork', 'cart', '--task=tax', '--machine=box', '--agent=gemini', '--with-changes');
	await near.handoff(handoff.id, ({sentTo}) => sentTo.session);
	// The worktree is beside the folder that the user has trusted.
	const terminal = await near.attach('box:tax', 'Do you trust the files');
	await terminal.press('1');
	const read = await model.received(({result}) => result?.includes(rule));
	await terminal.close();
	expect(read.all).toMatch(/verdict.*\bfresh\b/i);
	expect(read.all).toContain(`where the project was at "${near.project}"`);
	await near.handoff(handoff.id, 'consumed');
	await far.session('tax', 'idle');
	expect(model.requests.filter(({last}) => last.includes(firstLineMark))).toHaveLength(1);
	expect((await near.refusal('send', 'box:tax', 'Hello')).message).toMatch(/^on box, .*idle/);

	const back = await near.json('fork', 'box:tax', '--task=vat', '--machine=here', '--with-changes', '--wait');
	expect(back.session).toMatchObject({machine: null, agent: 'claude', source: {machine: 'box', name: 'tax'}});
	expect(near.read(back.handoff.path)).toContain(`> ${rule}`);
	expect(near.read(`${back.session.cwd}/tax.js`)).toContain('tax');
});
